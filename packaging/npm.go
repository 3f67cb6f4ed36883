package main

import "encoding/json"

// manifest is an npm package.json. It has no scripts: installing runs nothing.
type manifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	License              string            `json:"license"`
	Bin                  map[string]string `json:"bin,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
}

// packBinary writes the package that npm installs on p alone.
func (r release) packBinary(p platform, server contents) error {
	return r.packNPM(server, manifest{
		Name:        p.npmName(),
		Description: "The runswhen binary for " + p.target() + ".",
		OS:          []string{p.nodeOS()},
		CPU:         []string{p.nodeCPU()},
	})
}

// packLauncher writes the package that users depend on, which starts their platform's binary.
func (r release) packLauncher(platforms []platform) error {
	files := contents{}
	err := files.copy(map[string]string{
		"runswhen.cjs": "packaging/npm/runswhen.cjs",
		"README.md":    "packaging/npm/README.md",
		"LICENSE":      "LICENSE",
	})
	if err != nil {
		return err
	}
	binaries := map[string]string{}
	for _, p := range platforms {
		binaries[p.npmName()] = r.version
	}
	return r.packNPM(files, manifest{
		Name:                 "runswhen",
		Description:          "Tells you when your JavaScript runs: predicted order, traces and event-loop lint.",
		Bin:                  map[string]string{"runswhen": "runswhen.cjs"},
		OptionalDependencies: binaries,
	})
}

func (r release) packNPM(files contents, m manifest) error {
	m.Version, m.License = r.version, "MIT"
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	dir, err := r.stage(files, contents{"package.json": text(string(data) + "\n")})
	if err != nil {
		return err
	}
	_, err = runIn(dir, "npm", "pack", "--pack-destination", r.out)
	return err
}
