package realm

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/interp"
)

// bufferModule is modelled only as far as streams of text need it: a buffer that is made from known
// text keeps that text and its length. All else about it is unknown.
const bufferModule = "node/buffer"

// bufferText is the internal state of such a buffer.
type bufferText struct{ text string }

func (r *realm) bufferExports() *interp.Object {
	m := r.m
	class, proto := m.NewFunction("Buffer", givesUp), m.NewObject()
	method := func(owner *interp.Object, name string, call func(c interp.Call) value) {
		m.DefineHidden(owner, name, m.NewFunction(name, func(_ *interp.Machine, c interp.Call) value { return call(c) }))
	}
	m.DefineHidden(class, "prototype", proto)
	m.AllowNew(class)
	m.Set(proto, "__proto__", hostValue("Uint8Array.prototype", nil))
	method(proto, "valueOf", func(c interp.Call) value { return c.This })
	m.DefineHidden(proto, interp.KeyToPrimitive, nil)
	method(proto, "toString", func(c interp.Call) value {
		if len(c.Args) > 1 || !isUTF8(c.Arg(0)) || !r.isTextBuffer(c.This) {
			return interp.NewText(false)
		}
		return internalOf[*bufferText](c.This).text
	})
	method(class, "isEncoding", func(c interp.Call) value {
		if interp.IsVague(c.Arg(0)) {
			return interp.NewUnknown(interp.KindBoolean)
		}
		name, _ := c.Arg(0).(string)
		return slices.Contains(encodings, strings.ToLower(name))
	})
	method(class, "from", func(c interp.Call) value {
		if text, ok := c.Arg(0).(string); ok && isUTF8(c.Arg(1)) {
			return r.newBuffer(proto, text)
		}
		return m.Apply(hostValue("Buffer.from", nil), c)
	})
	method(class, "concat", func(c interp.Call) value {
		var text strings.Builder
		for _, part := range m.Elements(c.Arg(0)) {
			if len(c.Args) > 1 || !r.isTextBuffer(part) {
				return m.Apply(hostValue("Buffer.concat", nil), c)
			}
			m.Spend(len(internalOf[*bufferText](part).text) / 32)
			text.WriteString(internalOf[*bufferText](part).text)
		}
		return r.newBuffer(proto, text.String())
	})
	exports := m.NewObject("Buffer", class)
	class.Missing, exports.Missing = r.unknownMembers("Buffer", m.Get(class, "__proto__")), r.unknownMembers("buffer", m.NewObject())
	return exports
}

func givesUp(m *interp.Machine, _ interp.Call) value {
	m.GiveUp()
	return nil
}

var encodings = strings.Fields("utf8 utf-8 ucs2 ucs-2 utf16le utf-16le latin1 binary base64 base64url ascii hex")

func isUTF8(encoding value) bool { return slices.Contains([]value{nil, "utf8", "utf-8"}, encoding) }

func (r *realm) newBuffer(proto *interp.Object, text string) *interp.Object {
	buffer := r.m.NewInstance(interp.ClassObject, proto)
	buffer.Internal, buffer.Missing = &bufferText{text}, r.unknownMembers("the buffer", proto)
	r.m.DefineHidden(buffer, "length", float64(len(text)))
	return buffer
}

// isTextBuffer reports whether a value is a buffer whose text is known, and has not been written to.
func (r *realm) isTextBuffer(v value) bool {
	return internalOf[*bufferText](v) != nil && v.(*interp.Object).IsUntouched(1)
}

// unknownMembers makes unknown whatever an object does not inherit, except then.
func (r *realm) unknownMembers(name string, proto value) func(string) (value, bool) {
	return func(key string) (value, bool) {
		return hostValue(name+"."+key, nil), key != "then" && r.m.Has(proto.(*interp.Object), key) != true
	}
}

// isView is ArrayBuffer.isView.
func isView(_ *interp.Machine, c interp.Call) value {
	if object, ok := c.Arg(0).(*interp.Object); ok && object.IsTypedArray() || internalOf[*bufferText](c.Arg(0)) != nil {
		return true
	}
	if _, unknown := c.Arg(0).(*interp.Unknown); unknown {
		return interp.NewUnknown(interp.KindBoolean)
	}
	return false
}
