export function startAutosave(editor, report) {
  try {
    editor.value = localStorage.getItem('draft') ?? '';
    return setInterval(() => {
      try {
        if (editor.value.length > 1e6) throw new Error('draft too large');
        localStorage.setItem('draft', editor.value);
      } catch (err) { report(err); }
    }, 5000);
  } catch (err) {
    report(err);
  }
}
