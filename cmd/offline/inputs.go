package offline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/usher-operator/usher/internal/yamlfile"
)

// Input is one file to check.
type Input struct {
	Name string
	read func() ([]byte, error)
	// inFolder is true for a file that was found in a folder. The user did not name it, so it may well be no manifest.
	inFolder bool
}

// Text returns an input for data that is already in memory.
func Text(name string, data []byte) Input {
	return Input{Name: name, read: func() ([]byte, error) { return data, nil }}
}

func (i Input) split() ([]yamlfile.Part, error) {
	data, err := i.read()
	if err != nil {
		return nil, err
	}
	return yamlfile.Split(data)
}

// Inputs lists the files that paths stand for. A path is a file, a folder or "-" for stdin. A
// file that is named twice counts once.
func Inputs(paths []string, stdin io.Reader) ([]Input, error) {
	var inputs []Input
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := expand(path, stdin)
		if err != nil {
			return nil, err
		}
		for _, input := range found {
			if name := filepath.Clean(input.Name); !seen[name] {
				seen[name] = true
				inputs = append(inputs, input)
			}
		}
	}
	return inputs, nil
}

func expand(path string, stdin io.Reader) ([]Input, error) {
	if path == "-" {
		return []Input{{Name: "<stdin>", read: func() ([]byte, error) { return yamlfile.Read(stdin) }}}, nil
	}
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		return nil, errors.New("a URL cannot be read offline: download it first, or pipe it to -f -")
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return folder(path)
	}
	return []Input{file(path, false)}, nil
}

// folder lists the YAML and JSON files at any depth below root. It skips hidden files and folders, such as .git.
func folder(root string) ([]Input, error) {
	var inputs []Input
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("reading the folder %s: %w", root, err)
		}
		switch {
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && yamlfile.IsManifestName(entry.Name()):
			inputs = append(inputs, file(filepath.Join(root, path), true))
		}
		return nil
	})
	if err == nil && len(inputs) == 0 {
		err = fmt.Errorf("the folder %s holds no .yaml, .yml or .json file", root)
	}
	return inputs, err
}

func file(path string, inFolder bool) Input {
	return Input{Name: path, inFolder: inFolder, read: func() ([]byte, error) {
		opened, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		return yamlfile.Read(opened)
	}}
}
