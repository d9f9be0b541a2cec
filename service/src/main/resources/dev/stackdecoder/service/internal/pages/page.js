// Conveniences only: every page works without them.

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", (event) => {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
  });
}

for (const select of document.querySelectorAll(".filters select")) {
  select.addEventListener("change", () => select.form.submit());
}

const logForm = document.getElementById("submit");
if (logForm) {
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    logForm.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => logForm.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    logForm.classList.remove("dragging");
    if (event.dataTransfer.files.length > 0) {
      event.preventDefault();
      const first = new DataTransfer();
      first.items.add(event.dataTransfer.files[0]);
      logForm.elements.file.files = first.files;
    }
  });
}
