package syntax

import (
	"strings"

	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_lexer"
	"github.com/ije/esbuild-internal/logger"
)

// Cook decodes the escapes in one raw piece of a tagged template. It is false where one is not valid.
func Cook(raw string) (string, bool) {
	if !strings.Contains(raw, `\`) {
		return raw, true
	}
	log := logger.NewDeferLog(logger.DeferLogNoVerboseOrDebug, nil)
	lexer := js_lexer.NewLexer(log, logger.Source{Contents: "`" + raw + "`"}, config.TSOptions{})
	cooked, _ := lexer.CookedAndRawTemplateContents()
	return helpers.UTF16ToString(cooked), cooked != nil
}
