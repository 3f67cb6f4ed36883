package realm

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/weburl"
)

// urlModules are interpreted only for an object that is made from known text. With any other, they would only fork.
var urlModules = strings.Fields("node/url-class node/search-params node/url/percent")

// constructURL makes a URL or a URLSearchParams from known text. Browsers parse some URLs in ways of their own.
func (r *realm) constructURL(api *catalog.API, call interp.Call) (value, bool) {
	class, direct := call.NewTarget.(*interp.Unknown)
	if !direct || class.Tag != api || r.Host != syntax.Node || r.Function != nil {
		return nil, false
	}
	export := hostlib.Globals(r.Host)[api.Name]
	if _, known := knownTexts(call); !known || !slices.Contains(urlModules, export.Module) {
		return nil, false
	}
	return r.m.Construct(r.must(r.library.Load(export)), call.Args...), true
}

func knownTexts(call interp.Call) (texts []string, known bool) {
	for _, argument := range call.Args {
		text, ok := argument.(string)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, !call.Open && len(texts) > 0
}

func (r *realm) parseURL(_ *interp.Machine, c interp.Call) value {
	texts, known := knownTexts(c)
	if !known {
		return hostValue("the URL", nil)
	}
	properties, err := weburl.Parse(texts...)
	if err != nil {
		return interp.Null
	}
	return engine{r}.ToValue(properties)
}

func (r *realm) updateURL(_ *interp.Machine, c interp.Call) value {
	if texts, known := knownTexts(c); known {
		if properties, err := weburl.Update(texts[0], texts[1], texts[2]); err == nil {
			return engine{r}.ToValue(properties)
		}
	}
	return hostValue("the URL", nil)
}
