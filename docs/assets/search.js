// The search engine reads a leading hyphen as "leave this word out", so a flag would find nothing.
document.querySelector(".md-search__input").addEventListener("input", ({ target }) => {
  const words = target.value.replace(/(^|\s)-+/g, "$1");
  if (words !== target.value) target.value = words;
});
