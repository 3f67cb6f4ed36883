package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// packArchive writes a .zip for Windows and a .tar.gz for the others.
func (r release) packArchive(p platform, server contents) error {
	dir, err := r.stage(server)
	if err != nil {
		return err
	}
	extension, write := "tar.gz", writeTarGz
	if p.isWindows() {
		extension, write = "zip", writeZip
	}
	name := fmt.Sprintf("runswhen_%s_%s_%s.%s", r.version, p.os, p.arch, extension)
	archive, err := os.Create(filepath.Join(r.out, name))
	if err != nil {
		return err
	}
	return errors.Join(write(archive, os.DirFS(dir)), archive.Close())
}

func writeTarGz(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
