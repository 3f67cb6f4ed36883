function fadeIn(items) {
  var item;
  for (var i = 0; i < items.length; i++) {
    item = items[i];
    item.classList.add('visible');
    if (i === items.length - 1) {
      setTimeout(function () { item.focus(); }, 300);
    }
  }
}
window.fadeIn = fadeIn;
