package runtime

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"

	"github.com/dop251/goja"
)

// The natives behind zlib. A format is "gzip", "zlib" or "raw".
func init() {
	registerNatives(map[string]native{
		// compress(format, data, level) is an ArrayBuffer.
		"compress": deriving(func(a nativeArguments) ([]byte, error) {
			var packed bytes.Buffer
			writer, err := compressor(a.text(0), &packed, a.integer(2))
			if err != nil {
				return nil, err
			}
			_, err = writer.Write(a.bytes(1))
			err = errors.Join(err, writer.Close())
			return packed.Bytes(), err
		}),
		// decompress(format, data) is an ArrayBuffer, or else zlib's words for what is wrong.
		"decompress": func(r *realm, call goja.FunctionCall) goja.Value {
			a := nativeArguments{r, call}
			data, err := decompress(a.text(0), bytes.NewReader(a.bytes(1)))
			switch {
			case err == nil:
				return r.arrayBuffer(data)
			case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
				return r.vm.ToValue("unexpected end of file")
			case errors.Is(err, gzip.ErrHeader), errors.Is(err, zlib.ErrHeader):
				return r.vm.ToValue("incorrect header check")
			}
			return r.vm.ToValue("incorrect data check")
		},
	})
}

func compressor(format string, packed io.Writer, level int) (io.WriteCloser, error) {
	switch format {
	case "gzip":
		return gzip.NewWriterLevel(packed, level)
	case "zlib":
		return zlib.NewWriterLevel(packed, level)
	}
	return flate.NewWriter(packed, level)
}

func decompress(format string, packed io.Reader) (data []byte, err error) {
	var reader io.Reader
	switch format {
	case "gzip":
		reader, err = gzip.NewReader(packed)
	case "zlib":
		reader, err = zlib.NewReader(packed)
	default:
		reader = flate.NewReader(packed)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
