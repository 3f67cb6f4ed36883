'use strict';
// The leaves of the tree: text, comments and the doctype.

const { slots, hostKey, describeClass } = require('web/idl');
const { Node } = require('web/dom/node');
const { childMembers, mixIn } = require('web/dom/mixins');
const tree = require('web/dom/tree');

class CharacterData extends Node {
  get data() {
    return this[slots].data;
  }

  set data(value) {
    tree.setData(this[slots], value === null ? '' : `${value}`);
  }

  get length() {
    return this.data.length;
  }

  substringData(offset, count) {
    return this.data.slice(offset, offset + count);
  }

  replaceData(offset, count, text) {
    this.data = `${this.data.slice(0, offset)}${text}${this.data.slice(offset + count)}`;
  }

  appendData(text) {
    this.replaceData(this.length, 0, text);
  }

  insertData(offset, text) {
    this.replaceData(offset, 0, text);
  }

  deleteData(offset, count) {
    this.replaceData(offset, count, '');
  }
}

class Text extends CharacterData {
  constructor(data = '') {
    super(hostKey, tree.TEXT, '#text', `${data}`);
  }

  splitText(offset) {
    const rest = new Text(this.data.slice(offset));
    this.data = this.data.slice(0, offset);
    this.after(rest);
    return rest;
  }
}

class Comment extends CharacterData {
  constructor(data = '') {
    super(hostKey, tree.COMMENT, '#comment', `${data}`);
  }
}

class DocumentType extends Node {
  get name() {
    return this[slots].name;
  }
}

mixIn(CharacterData, childMembers);
for (const Class of [CharacterData, Text, Comment, DocumentType]) describeClass(Class);

module.exports = { CharacterData, Text, Comment, DocumentType };
