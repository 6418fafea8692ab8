from exercises.markdown import Figure, Practice, parse_lecture


def test_the_first_heading_is_the_title_and_leaves_the_body():
    lecture = parse_lecture("# Means & ends\n\nText.")
    assert lecture.title == "Means & ends"
    assert lecture.pieces == ("<p>Text.</p>\n",)


def test_contents_link_to_distinct_anchors():
    lecture = parse_lecture("# T\n\n## Proof\n\n### Of $x$\n\n## Proof")
    assert [heading.level for heading in lecture.contents] == [2, 3, 2]
    assert len({heading.anchor for heading in lecture.contents}) == 3
    assert all(f'id="{heading.anchor}"' in lecture.pieces[0] for heading in lecture.contents)


def test_a_block_has_a_label_a_title_and_markdown_inside():
    (html,) = parse_lecture(":::{definition} The $L_n$ <b>\nIt is *$a_1$*.\n:::").pieces
    assert 'Definition</span> The <span class="math">\\(L_n\\)</span> &lt;b&gt;' in html
    assert '<em><span class="math">\\(a_1\\)</span></em>' in html


def test_figures_and_practice_stand_between_the_prose():
    text = "a\n\n:::{figure} *Cap*\nlabel = '$x<1$'\n:::\n\nb\n\n:::{practice} coin\n:::\n"
    assert parse_lecture(text).pieces == (
        "<p>a</p>\n",
        Figure("<em>Cap</em>", "label = '$x<1$'\n"),
        "<p>b</p>\n",
        Practice("coin"),
        "",
    )


def test_the_text_cannot_forge_an_embed():
    assert parse_lecture("<embed-0>").pieces == ("<p>&lt;embed-0&gt;</p>\n",)
