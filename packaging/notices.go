package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD-PARTY-NOTICES.txt"

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|third-?party-?notices)([-_].*|\.md|\.txt)?$`)

// goNotices returns the licences of all that is linked into mainPackage for p.
// It looks beside each package too, since some carry a licence other than their module's.
func goNotices(p platform, mainPackage string) (string, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}`
	listing, err := run(p.goCommand("list", "-buildvcs=false", "-deps", "-f", format, mainPackage))
	if err != nil {
		return "", err
	}
	goRoot, err := run(p.goCommand("env", "GOROOT"))
	if err != nil {
		return "", err
	}
	components := map[string][]string{"The Go standard library": {goRoot}}
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		components[fields[0]] = append(components[fields[0]], fields[1:]...)
	}
	return notices(components)
}

// npmNotices returns the licences of the run-time dependencies of the workspaces in dir.
func npmNotices(dir string) (string, error) {
	listing, err := runIn(dir, "npm", "query", ".workspace .prod")
	if err != nil {
		return "", err
	}
	var packages []struct{ Name, Version, Path string }
	if err := json.Unmarshal([]byte(listing), &packages); err != nil {
		return "", err
	}
	components := map[string][]string{}
	for _, p := range packages {
		components[p.Name+" "+p.Version] = []string{p.Path}
	}
	return notices(components)
}

// notices joins the licence files in each component's directories. A component without one is an error.
func notices(components map[string][]string) (string, error) {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(components)) {
		var texts []string
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(components[name]))) {
			found, err := licencesIn(dir)
			if err != nil {
				return "", err
			}
			texts = append(texts, found...)
		}
		if len(texts) == 0 {
			return "", fmt.Errorf("found no licence file for %s", name)
		}
		fmt.Fprintf(&all, "==== %s ====\n\n%s\n\n", name, strings.Join(texts, "\n\n"))
	}
	return all.String(), nil
}

func licencesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, entry := range entries {
		if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		texts = append(texts, strings.TrimSpace(string(data)))
	}
	return texts, nil
}
