package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParsePlatforms(t *testing.T) {
	if all, err := parsePlatforms(nil); err != nil || len(all) != 6 {
		t.Errorf("no names gave %v, %v; want all six", all, err)
	}
	chosen, err := parsePlatforms([]string{"windows/amd64", "windows/amd64"})
	if err != nil || len(chosen) != 1 || chosen[0].npmName() != "@runswhen/win32-x64" {
		t.Errorf("windows/amd64 twice gave %v, %v", chosen, err)
	}
	if _, err := parsePlatforms([]string{"linux"}); err == nil || !strings.Contains(err.Error(), "linux/amd64") {
		t.Errorf("a bad name gave %v; want the list of platforms", err)
	}
}

func TestNoticesNeedALicenceForEachComponent(t *testing.T) {
	r := release{scratch: t.TempDir()}
	dir, err := r.stage(contents{"LICENSE.md": text("terms"), "sub/COPYING": text("more"), "license.go": text("code")})
	if err != nil {
		t.Fatal(err)
	}
	got, err := notices(map[string][]string{"lib v1": {dir, filepath.Join(dir, "sub"), dir}})
	if want := "==== lib v1 ====\n\nterms\n\nmore\n\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := notices(map[string][]string{"bare v1": {t.TempDir()}}); err == nil {
		t.Error("a component without a licence was accepted")
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	r := release{version: "1.2.3", out: t.TempDir(), scratch: t.TempDir()}
	p := platform{"windows", "arm64"}
	if err := r.packArchive(p, contents{p.binary(): text("binary")}); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(filepath.Join(r.out, "runswhen_1.2.3_windows_arm64.zip"))
	if err != nil {
		written, _ := os.ReadDir(r.out)
		t.Fatalf("%v; wrote %v", err, written)
	}
	defer func() { _ = archive.Close() }()
	if data, err := fs.ReadFile(archive, "runswhen.exe"); err != nil || string(data) != "binary" {
		t.Errorf("runswhen.exe holds %q, %v", data, err)
	}
}
