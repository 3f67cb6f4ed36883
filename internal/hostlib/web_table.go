package hostlib

var webTable = table{}
