/** <likelihood-picture> draws the picture whose JSON it holds. Only then is d3 fetched. */

const VIEWS = {
  explorer: () => import("./board.js"),
  curve: () => import("./curve.js"),
  settling: () => import("./settling.js"),
};

class LikelihoodPicture extends HTMLElement {
  #resizes;

  async connectedCallback() {
    const picture = JSON.parse(this.querySelector("script").textContent);
    this.view ??= VIEWS[picture.kind]().then(({ mount }) => mount(this, picture));
    const layOut = await this.view;
    let width = 0;
    this.#resizes?.disconnect();
    this.#resizes = new ResizeObserver(() => {
      if (!this.clientWidth || this.clientWidth === width) return;
      width = this.clientWidth;
      requestAnimationFrame(() => {
        layOut();
        this.dataset.drawn = "";
      });
    });
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes?.disconnect();
  }
}

customElements.define("likelihood-picture", LikelihoodPicture);
