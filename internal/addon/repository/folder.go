package repository

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/usher-operator/usher/internal/addon/manifest"
	"github.com/usher-operator/usher/internal/yamlfile"
)

// folderStore reads a folder on this machine, afresh each time. It follows symbolic links, because
// a mounted ConfigMap is made of them.
type folderStore struct {
	root string
}

func (s folderStore) file(_ context.Context, name string) ([]byte, error) {
	if err := checkFolder(s.root); err != nil {
		return nil, err
	}
	return s.read(name, manifest.MaxBytes)
}

func (s folderStore) manifests(_ context.Context, folder string) ([]manifest.File, error) {
	if err := checkFolder(s.root); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(s.root, folder))
	if err != nil {
		return nil, err
	}
	var files []manifest.File
	room := manifest.MaxBytes
	for _, entry := range entries {
		if entry.IsDir() || !yamlfile.IsManifestName(entry.Name()) {
			continue
		}
		text, err := s.read(filepath.Join(folder, entry.Name()), room)
		if err != nil {
			return nil, err
		}
		room -= len(text)
		files = append(files, manifest.File{Name: entry.Name(), Text: text})
	}
	return files, nil
}

func (s folderStore) read(name string, limit int) ([]byte, error) {
	info, err := os.Stat(filepath.Join(s.root, name))
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fs.ErrNotExist
	case info.Size() > int64(limit):
		return nil, tooLarge(name)
	}
	return os.ReadFile(filepath.Join(s.root, name))
}

// checkFolder fails if root is not a folder, so that a repository that is not mounted
// is not reported as a missing package.
func checkFolder(root string) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return fmt.Errorf("--addon-repo: %s is not a folder: give a folder, https://HOST/PATH or git::https://HOST/REPO.git", root)
	}
	return nil
}
