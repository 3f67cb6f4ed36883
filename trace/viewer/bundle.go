package viewer

import (
	"errors"
	"io/fs"
	"path"

	"github.com/ije/esbuild-internal/api"
)

// bundle joins the entry and what it imports into one script and one style sheet.
func bundle(sources fs.FS, entry string) (script, style string, err error) {
	result := api.Build(api.BuildOptions{
		EntryPoints:       []string{entry},
		Bundle:            true,
		Outdir:            "out",
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		Plugins:           []api.Plugin{readFrom(sources)},
	})
	if len(result.Errors) > 0 {
		return "", "", errors.New(result.Errors[0].Text)
	}
	outputs := map[string]string{}
	for _, file := range result.OutputFiles {
		outputs[path.Ext(file.Path)] = string(file.Contents)
	}
	return outputs[".js"], outputs[".css"], nil
}

// readFrom makes esbuild read sources in place of the disk.
func readFrom(sources fs.FS) api.Plugin {
	const namespace = "embedded"
	setup := func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			data, err := fs.ReadFile(sources, args.Path)
			return api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderDefault}, err
		})
	}
	return api.Plugin{Name: namespace, Setup: setup}
}
