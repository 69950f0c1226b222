// Sends an upload form in the background, to show how far it has come. The form works without this.
{
  const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
  const find = (selector) => document.querySelector(selector);
  let request = null;

  // A screen reader hears only of each quarter.
  function show(fraction) {
    const panel = find("#progress");
    const isSent = fraction === 1;
    const words = (part) =>
      isSent ? panel.dataset.checking : panel.dataset.sending.replace("{percent}", percent.format(part));
    panel.querySelector("span").textContent = words(Math.floor(fraction * 100) / 100);
    announce(words(Math.floor(fraction * 4) / 4));
    if (isSent) panel.querySelector("progress").removeAttribute("value");
    else panel.querySelector("progress").value = fraction;
    // Once the last byte is out, the run is received whatever this page does.
    panel.querySelector("button").hidden = isSent;
  }

  function announce(words) {
    const news = find("#progress-news");
    if (news.textContent !== words) news.textContent = words;
  }

  function setBusy(isBusy) {
    if (!isBusy) request = null;
    if (!find("#sending")) return;
    find("#progress").hidden = !isBusy;
    find("#sending .actions button").setAttribute("aria-disabled", isBusy);
    announce("");
  }

  function focus(element) {
    if (element.tabIndex < 0) element.tabIndex = -1;
    element.focus();
  }

  // The form stays as it is, so nothing that was typed is lost.
  function stop(content, level = "error") {
    setBusy(false);
    const notice = Object.assign(document.createElement("div"), { id: "stopped", className: `form notice ${level}` });
    notice.setAttribute("role", "alert");
    notice.append(...content);
    find("#progress").before(notice);
    focus(notice);
  }

  // The site's own page, with the form and its errors. A file that was not at fault stays chosen.
  function replacePage(main) {
    const files = find("#sending [type=file]").files;
    find("main").replaceWith(main);
    htmx.process(main);
    showLocalTimes();
    setBusy(false);
    const field = find("#sending [aria-invalid=true]");
    const alert = main.querySelector("[role=alert]");
    if (field && !alert && !find("#sending [type=file][aria-invalid=true]")) find("#sending [type=file]").files = files;
    focus(alert ?? field ?? main);
  }

  function finish() {
    if (request.status === 204) return location.assign(request.getResponseHeader("Location"));
    const page = new DOMParser().parseFromString(request.responseText, "text/html");
    const refusal = page.querySelectorAll("#main > .empty > p");
    const words = find("#progress").dataset;
    if (page.querySelector("#main #sending")) replacePage(page.querySelector("#main"));
    else if (refusal.length) stop(refusal);
    else stop([request.status === 413 ? words.oversize : words.unanswered.replace("{status}", request.status)]);
  }

  document.addEventListener("submit", (event) => {
    if (!event.target.closest("#sending")) return;
    event.preventDefault();
    if (request) return;
    const words = find("#progress").dataset;
    request = new XMLHttpRequest();
    request.upload.onprogress = (sent) => show(sent.loaded / sent.total);
    request.onload = finish;
    request.onerror = () => stop([words.broken]);
    request.onabort = () => stop([words.cancelled], "warning");
    request.open("POST", location.href);
    request.setRequestHeader("X-Upload", "background");
    request.send(new FormData(event.target));
    find("#stopped")?.remove();
    setBusy(true);
    show(0);
    find("#progress").scrollIntoView({ block: "nearest" });
  });

  document.addEventListener("click", (event) => {
    if (event.target.matches("#progress button")) request.abort();
  });

  // Back may bring the page back just as it was left.
  addEventListener("pageshow", (event) => event.persisted && setBusy(false));
}
