function focusInvalid(fields) {
  var found = false;
  var field;
  for (var i = 0; i < fields.length && !found; i++) {
    field = fields[i];
    if (!field.checkValidity()) {
      found = true;
      requestAnimationFrame(function () { field.focus(); });
    }
  }
}
window.focusInvalid = focusInvalid;
