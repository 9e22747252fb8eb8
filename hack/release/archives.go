package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func writeArchives(binaries []binary, version, extrasDir, out string) error {
	extras, err := readFolder(os.DirFS(extrasDir))
	if err != nil {
		return fmt.Errorf("-extras: %w", err)
	}
	for _, b := range binaries {
		program, extension, pack := "usher", "tar.gz", packTarGz
		if b.os == "windows" {
			program, extension, pack = "usher.exe", "zip", packZip
		}
		packed, err := pack(append([]file{{program, 0o755, b.content}}, extras...))
		if err != nil {
			return err
		}
		name := fmt.Sprintf("usher_%s_%s_%s.%s", strings.TrimPrefix(version, "v"), b.os, b.arch, extension)
		if err := os.WriteFile(filepath.Join(out, name), packed, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func readFolder(folder fs.FS) ([]file, error) {
	var files []file
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		files = append(files, file{name, 0o644, content})
		return err
	})
	return files, err
}
