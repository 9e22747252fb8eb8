package addonrepo

import (
	"context"
	"io/fs"
	"path"

	"github.com/usher-operator/usher/internal/addonbundle"
)

// folderStore reads afresh each time, and follows links, which a mounted ConfigMap is made of.
type folderStore struct {
	root fs.FS
}

func (s folderStore) file(_ context.Context, name string) ([]byte, error) {
	return s.read(name, addonbundle.MaxBytes)
}

func (s folderStore) manifests(_ context.Context, folder string) ([]addonbundle.File, error) {
	entries, err := fs.ReadDir(s.root, folder)
	if err != nil {
		return nil, err
	}
	var files []addonbundle.File
	room := addonbundle.MaxBytes
	for _, entry := range entries {
		if entry.IsDir() || !isManifest(entry.Name()) {
			continue
		}
		text, err := s.read(path.Join(folder, entry.Name()), room)
		if err != nil {
			return nil, err
		}
		room -= len(text)
		files = append(files, addonbundle.File{Name: entry.Name(), Text: text})
	}
	return files, nil
}

func (s folderStore) read(name string, limit int) ([]byte, error) {
	info, err := fs.Stat(s.root, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fs.ErrNotExist
	case info.Size() > int64(limit):
		return nil, tooLarge(name)
	}
	return fs.ReadFile(s.root, name)
}
