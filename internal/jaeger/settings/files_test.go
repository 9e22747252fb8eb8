package settings_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

func podOf(t *testing.T, text string) *jaegerv1.Common {
	t.Helper()
	var pod jaegerv1.Common
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), &pod)).To(Succeed())
	return &pod
}

func TestAPathIsWithinADirectoryByWholeSegments(t *testing.T) {
	for name, tc := range map[string]struct {
		file, directory string
		want            bool
	}{
		"the directory itself":                   {"/a", "/a/", true},
		"a file below it":                        {"/a/b/c", "/a", true},
		"anything below the root":                {"/a", "/", true},
		"a mount path without its leading slash": {"/a/b", "a", true},
		"a sibling with a longer name":           {"/ab", "/a", false},
		"a path that climbs out":                 {"/a/../b", "/a", false},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(settings.Within(tc.file, tc.directory)).To(Equal(tc.want))
		})
	}
}

func TestAFileIsTracedToItsVolumeAndKey(t *testing.T) {
	pod := podOf(t, `
volumes:
  - {name: whole, secret: {secretName: s}}
  - {name: items, secret: {secretName: t, items: [{key: k, path: dir/renamed}]}}
  - {name: map, configMap: {name: m}}
  - {name: disk, emptyDir: {}}
volumeMounts:
  - {name: items, mountPath: /whole/inner}
  - {name: whole, mountPath: /whole}
  - {name: whole, mountPath: /single.txt, subPath: one}
  - {name: map, mountPath: /map}
  - {name: disk, mountPath: /disk}`)
	// In each case, secretKey is the name of a Secret, a slash and a key. It is empty if the file is no key of a Secret.
	for name, tc := range map[string]struct{ file, volume, secretKey string }{
		"a key of a Secret":                    {"/whole/pw", "whole", "s/pw"},
		"a key that is mounted alone":          {"/single.txt", "whole", "s/one"},
		"a renamed key in the innermost mount": {"/whole/inner/dir/renamed", "items", "t/k"},
		"a key that the items leave out":       {"/whole/inner/k", "items", ""},
		"a folder that a Secret cannot have":   {"/whole/dir/pw", "whole", ""},
		"the root of a volume":                 {"/whole", "whole", ""},
		"a key of a ConfigMap":                 {"/map/pw", "map", ""},
		"a file on a disk":                     {"/disk/pw", "disk", ""},
		"a file in the image":                  {"/etc/pw", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			mounted, found := settings.MountOf(pod, tc.file)
			g.Expect(mounted.Volume.Name).To(Equal(tc.volume))
			g.Expect(found).To(Equal(tc.volume != ""))
			var secretKey string
			if key := settings.SecretKeyAt(pod, tc.file); key != nil {
				secretKey = key.Name + "/" + key.Key
			}
			g.Expect(secretKey).To(Equal(tc.secretKey))
		})
	}
}
