// Offers the browser's own time zone for a new course.

const select = document.querySelector("select[name=time_zone]");
const canonical = (timeZone) => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
const own = canonical(undefined);
const offered = [...select.options].map((option) => option.value);

// A browser may know a zone by an older name, such as Asia/Calcutta.
function isOwn(zone) {
  try {
    return canonical(zone) === own;
  } catch {
    return false;
  }
}

if (!select.value) select.value = offered.includes(own) ? own : (offered.find(isOwn) ?? "");
