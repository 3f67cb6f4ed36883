package runtime

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/syntax"
)

func init() {
	registerNatives(map[string]native{
		// simulated(note, value) gives a value that a real host could answer differently, with a note unless that is empty.
		"simulated": func(r *realm, call goja.FunctionCall) goja.Value {
			if note := call.Argument(0).String(); note != "" {
				r.recorder.Note(note)
			}
			return call.Argument(1)
		},
		// simulateReply(method, url) gives {failed, status, statusText, type, body, delayMs}.
		"simulateReply": func(r *realm, call goja.FunctionCall) goja.Value {
			answer := r.replyTo(call.Argument(0).String(), call.Argument(1).String())
			return r.ToValue(map[string]any{
				"failed": answer.status == 0, "status": answer.status, "statusText": http.StatusText(answer.status),
				"type": answer.mediaType, "body": answer.body, "delayMs": *cmp.Or(answer.delayMs, new(float64(UsualReplyMs))),
			})
		},
		// simulateImage(src) says whether an image loads.
		"simulateImage": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(r.imageLoads(call.Argument(0).String()))
		},
		// relisten(id, {text, click}) describes a listener anew.
		"relisten": func(r *realm, call goja.FunctionCall) goja.Value {
			fields := call.Argument(1).ToObject(r.vm)
			r.recorder.Relisten(int32(call.Argument(0).ToInteger()), textField(fields, "text"), textField(fields, "click"))
			return goja.Undefined()
		},
		// originOf(error) gives the {file, line, column} at which an error was made.
		"originOf": func(r *realm, call goja.FunctionCall) goja.Value {
			origin := r.originOf(call.Argument(0))
			return r.ToValue(map[string]any{"file": origin.File, "line": origin.Line, "column": origin.Column})
		},
		"timeOrigin": func(r *realm, _ goja.FunctionCall) goja.Value { return r.vm.ToValue(epoch.UnixMilli()) },
		"detachArrayBuffer": func(_ *realm, call goja.FunctionCall) goja.Value {
			if buffer, ok := call.Argument(0).Export().(goja.ArrayBuffer); ok {
				buffer.Detach()
			}
			return goja.Undefined()
		},
	})
}

// reply is what the simulated network answers. The zero value is a network error.
type reply struct {
	status          int
	mediaType, body string
	// delayMs is nil for the usual delay.
	delayMs *float64
}

// pageOrigin is where a page is taken to be served from.
const pageOrigin = "http://localhost/"

// mediaTypes is fixed, where the mime package's table depends on the machine.
var mediaTypes = map[string]string{
	".json": "application/json", ".html": "text/html", ".js": "text/javascript", ".css": "text/css",
}

// MediaTypeOf gives the type that a server would send a file with, or "" where its name does not tell.
func MediaTypeOf(path string) string { return mediaTypes[strings.ToLower(filepath.Ext(path))] }

func (r *realm) replyTo(method, address string) reply {
	scheme, rest, _ := strings.Cut(address, ":")
	if scheme == "data" {
		answer := dataReply(rest)
		answer.delayMs = new(1.0)
		return answer
	}
	if scheme != "http" && scheme != "https" {
		return reply{}
	}
	if given, ok := r.givenReply(method, address); ok {
		return given
	}
	if file, ok := r.fileAt(address); ok && method == http.MethodGet {
		if text, err := r.readSource(file); err == nil {
			r.recorder.Note(fmt.Sprintf("The reply to GET %s is simulated: it is the file %s.", address, r.program.relative(file)))
			return reply{status: http.StatusOK, mediaType: cmp.Or(MediaTypeOf(file), "text/plain"), body: text}
		}
	}
	r.recorder.Note(fmt.Sprintf("The reply to %s %s is simulated: status 200 with a made-up body. Nothing is sent. To choose the reply, add --reply.", method, address))
	body, _ := json.Marshal(map[string]any{"simulated": true, "method": method, "url": address}) // plain values cannot fail
	return reply{status: http.StatusOK, mediaType: "application/json", body: string(body)}
}

// fileAt gives the file beside the page that an address of the page's own origin names.
func (r *realm) fileAt(address string) (path string, ok bool) {
	src, isOwn := strings.CutPrefix(address, pageOrigin)
	if !isOwn || r.request.Host != syntax.Browser {
		return "", false
	}
	return r.scriptPath(stateOf[pageFile](r).path, "/"+src)
}

// imageLoads takes an image on another site to exist. No image is read.
func (r *realm) imageLoads(src string) bool {
	if strings.HasPrefix(src, "data:") {
		return strings.HasPrefix(src, "data:image/")
	}
	path, isLocal := r.scriptPath(stateOf[pageFile](r).path, src)
	if !isLocal {
		r.recorder.Note(fmt.Sprintf("The image %s is taken to load. Nothing is sent.", src))
		return true
	}
	real, ok := r.readablePath(path)
	if !ok {
		return false
	}
	info, err := os.Stat(real)
	return err == nil && info.Mode().IsRegular()
}

// dataReply decodes what follows "data:".
func dataReply(rest string) reply {
	rest, _, _ = strings.Cut(rest, "#")
	header, body, hasBody := strings.Cut(rest, ",")
	if !hasBody {
		return reply{}
	}
	if unescaped, err := url.PathUnescape(body); err == nil { // a stray % stands for itself
		body = unescaped
	}
	mediaType, isBase64 := strings.CutSuffix(header, ";base64")
	if isBase64 {
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "="))
		if err != nil {
			return reply{}
		}
		body = string(decoded)
	}
	return reply{status: http.StatusOK, mediaType: cmp.Or(mediaType, "text/plain;charset=US-ASCII"), body: body}
}
