package pods

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (p *livePod) volume(name string) corev1.Volume {
	// The volume always exists, because the API server refuses a pod that mounts an undeclared one.
	return p.Spec.Volumes[slices.IndexFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })]
}

// volumeDir is where a volume is on this machine.
func (c *container) volumeDir(volume corev1.Volume) string {
	switch {
	case volume.HostPath != nil:
		return c.pod.runner.HostPath(volume.HostPath.Path)
	case volume.PersistentVolumeClaim != nil:
		return filepath.Join(c.pod.runner.cluster.Dir, "claims", c.pod.Namespace, volume.PersistentVolumeClaim.ClaimName)
	case volume.EmptyDir != nil:
		return filepath.Join(c.pod.dir, "volumes", volume.Name)
	}
	// Substituted text differs between containers, so each gets its own copy.
	return filepath.Join(c.pod.dir, "files", c.Name, volume.Name)
}

func (c *container) mountVolumes(ctx context.Context, text *substitution) error {
	for _, mount := range c.VolumeMounts {
		volume := c.pod.volume(mount.Name)
		files, err := c.pod.files(ctx, volume)
		if err != nil {
			return fmt.Errorf("volume %s: %w", volume.Name, err)
		}
		dir := c.volumeDir(volume)
		// A hostPath may be a file, on which MkdirAll fails.
		if _, err := os.Stat(dir); err != nil {
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return err
			}
		}
		for name, content := range files {
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(path, []byte(text.apply(string(content))), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

// files returns what the kubelet would write into a volume.
func (p *livePod) files(ctx context.Context, volume corev1.Volume) (map[string][]byte, error) {
	var sources []corev1.VolumeProjection
	switch {
	case volume.Projected != nil:
		sources = volume.Projected.Sources
	case volume.ConfigMap != nil:
		from := volume.ConfigMap
		sources = append(sources, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: from.LocalObjectReference, Items: from.Items, Optional: from.Optional,
		}})
	case volume.Secret != nil:
		from := volume.Secret
		sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: from.SecretName}, Items: from.Items, Optional: from.Optional,
		}})
	case volume.DownwardAPI != nil:
		sources = append(sources, corev1.VolumeProjection{DownwardAPI: &corev1.DownwardAPIProjection{Items: volume.DownwardAPI.Items}})
	case volume.PersistentVolumeClaim != nil:
		key := client.ObjectKey{Namespace: p.Namespace, Name: volume.PersistentVolumeClaim.ClaimName}
		return nil, p.runner.cluster.Client.Get(ctx, key, &corev1.PersistentVolumeClaim{})
	}
	files := map[string][]byte{}
	for _, source := range sources {
		projected, err := p.project(ctx, source)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, projected)
	}
	return files, nil
}

func (p *livePod) project(ctx context.Context, source corev1.VolumeProjection) (map[string][]byte, error) {
	files := map[string][]byte{}
	switch {
	case source.ConfigMap != nil:
		data, err := p.configMap(ctx, source.ConfigMap.Name, source.ConfigMap.Optional)
		if err != nil {
			return nil, err
		}
		return pick(data, source.ConfigMap.Items, source.ConfigMap.Optional)
	case source.Secret != nil:
		data, err := p.secret(ctx, source.Secret.Name, source.Secret.Optional)
		if err != nil {
			return nil, err
		}
		return pick(data, source.Secret.Items, source.Secret.Optional)
	case source.ServiceAccountToken != nil:
		account, err := p.runner.cluster.AsServiceAccount(ctx, p.Namespace, p.Spec.ServiceAccountName)
		if err != nil {
			return nil, err
		}
		files[source.ServiceAccountToken.Path] = []byte(account.Config.BearerToken)
	case source.DownwardAPI != nil:
		for _, item := range source.DownwardAPI.Items {
			if item.FieldRef != nil {
				files[item.Path] = []byte(p.field(item.FieldRef.FieldPath))
			}
		}
	}
	return files, nil
}

func pick(data map[string][]byte, items []corev1.KeyToPath, optional *bool) (map[string][]byte, error) {
	if len(items) == 0 {
		return data, nil
	}
	files := map[string][]byte{}
	for _, item := range items {
		if content, found := data[item.Key]; found {
			files[item.Path] = content
		} else if !ptr.Deref(optional, false) {
			return nil, fmt.Errorf("key %q not found", item.Key)
		}
	}
	return files, nil
}
