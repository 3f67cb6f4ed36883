package hostlib

var nodeTable = table{
	shared: map[string]Export{
		"crypto":          {Module: "node/crypto/web"},
		"TextDecoder":     {"node/text-codec", "TextDecoder"},
		"TextEncoder":     {"node/text-codec", "TextEncoder"},
		"URL":             {Module: "node/url-class"},
		"URLSearchParams": {Module: "node/search-params"},
	},
	node: withExports(map[string]Export{
		"Buffer":  {"node/buffer", "Buffer"},
		"console": {Module: "node/console"},
	}, map[string]string{
		"node/globals": `global navigator Blob BroadcastChannel ByteLengthQueuingStrategy CloseEvent CompressionStream CountQueuingStrategy CryptoKey
			DecompressionStream File ReadableStream TextDecoderStream TextEncoderStream TransformStream URLPattern WebSocket
			WritableStream ReadableStreamDefaultReader WritableStreamDefaultWriter Crypto SubtleCrypto Navigator`,
	}),
	builtins: map[string]Export{
		"assert":              {Module: "node/assert"},
		"assert/strict":       {"node/assert", "strict"},
		"async_hooks":         {Module: "node/async-hooks"},
		"buffer":              {Module: "node/buffer"},
		"cluster":             {Module: "node/cluster"},
		"console":             {Module: "node/console"},
		"constants":           {Module: "node/fs/constants"},
		"crypto":              {Module: "node/crypto"},
		"diagnostics_channel": {Module: "node/diagnostics-channel"},
		"dns":                 {Module: "node/dns"},
		"dns/promises":        {"node/dns", "promises"},
		"fs":                  {Module: "node/fs"},
		"fs/promises":         {Module: "node/fs/promises"},
		"http":                {Module: "node/http"},
		"https":               {Module: "node/https"},
		"module":              {Module: "node/module"},
		"net":                 {Module: "node/net"},
		"os":                  {Module: "node/os"},
		"path":                {Module: "node/path"},
		"path/posix":          {Module: "node/path"},
		"path/win32":          {Module: "node/path-win32"},
		"querystring":         {Module: "node/querystring"},
		"readline":            {Module: "node/readline"},
		"readline/promises":   {"node/readline", "promises"},
		"stream":              {Module: "node/stream"},
		"stream/consumers":    {Module: "node/stream/consumers"},
		"stream/promises":     {Module: "node/stream/promises"},
		"string_decoder":      {Module: "node/string-decoder"},
		"tty":                 {Module: "node/tty"},
		"url":                 {Module: "node/url"},
		"util":                {Module: "node/util"},
		"zlib":                {Module: "node/zlib"},
		"util/types":          {Module: "node/util/types"},
	},
}
