function wire(buttons, form) {
  for (var i = 0; i < buttons.length; i++) {
    var target = form;
    buttons[i].addEventListener('click', function () {
      target.submit();
    });
  }
}
window.wire = wire;
