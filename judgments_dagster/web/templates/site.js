// Shows a reference's passage without leaving the issue. Without this script, the link loads the same page.
function centrePassage() {
  const mark = document.getElementById("passage");
  if (!mark) return;
  const text = mark.closest(".text");
  text.scrollTop += mark.getBoundingClientRect().top - text.getBoundingClientRect().top - text.clientHeight / 3;
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a.passage");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
  const source = page.getElementById("source");
  if (!source) return location.assign(link.href);
  document.getElementById("source").replaceWith(source);
  document.querySelector("a.passage.current")?.classList.remove("current");
  link.classList.add("current");
  history.replaceState(null, "", link.href);
  centrePassage();
});

centrePassage();
