// Adds the reader's local time beside each time in another zone. Pages work without it.
function showLocalTimes() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, {
    month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23",
    timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time[datetime]:not(:has(.local))")) {
    const instant = new Date(time.dateTime);
    const asIfLocal = new Date(time.dateTime.replace(/[-+][\d:]+$/, ""));
    if (asIfLocal.getTime() !== instant.getTime()) {
      const local = document.createElement("span");
      local.className = "local";
      local.textContent = format.format(instant);
      time.append(" ", local);
    }
  }
}

showLocalTimes();
document.addEventListener("htmx:afterSwap", showLocalTimes);

// The browser leaves a control where it is if any of it shows, as at the edge of a wide table.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".scroll :focus-visible")) {
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
});
