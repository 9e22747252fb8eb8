// Release packs built binaries as an OCI image or as archives. Each binary is
// given as a path whose folder is named OS_ARCH. The same input gives the same bytes.
//
//	release image -name REF -version V -out DIR [-push] BINARY...
//	release archives -version V -extras DIR -out DIR BINARY...
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("name a command: image or archives")
	}
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	version := flags.String("version", "", "Usher's version")
	out := flags.String("out", "", "folder to write")
	name := flags.String("name", "", "the image's name and tag")
	push := flags.Bool("push", false, "also push the image, with the credentials of docker login")
	extras := flags.String("extras", "", "folder whose files go into every archive")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if *version == "" || *out == "" || flags.NArg() == 0 {
		return errors.New("give -version, -out and at least one binary")
	}
	binaries, err := readBinaries(flags.Args())
	if err != nil {
		return err
	}
	switch args[0] {
	case "image":
		return writeImage(binaries, *version, *name, *out, *push)
	case "archives":
		return writeArchives(binaries, *version, *extras, *out)
	}
	return fmt.Errorf("unknown command %q: use image or archives", args[0])
}

type binary struct {
	os, arch string
	content  []byte
}

func readBinaries(paths []string) ([]binary, error) {
	var binaries []binary
	for _, path := range paths {
		system, arch, ok := strings.Cut(filepath.Base(filepath.Dir(path)), "_")
		if !ok {
			return nil, fmt.Errorf("%s: put the binary in a folder named like linux_amd64", path)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		binaries = append(binaries, binary{os: system, arch: arch, content: content})
	}
	return binaries, nil
}
