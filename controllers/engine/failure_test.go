package engine

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

func refusal(errs ...*field.Error) error {
	return apierrors.NewInvalid(jobKind, "a", errs)
}

var (
	templateWithPassword = corev1.PodSpec{Containers: []corev1.Container{{Env: []corev1.EnvVar{{Name: "PASSWORD", Value: "s3cret"}}}}}
	frozenTemplate       = field.Invalid(field.NewPath("spec", "template"), templateWithPassword, "field is immutable")
)

func TestOnlyARefusalForImmutableFieldsAloneAllowsRecreating(t *testing.T) {
	g := NewWithT(t)
	g.Expect(changesImmutableFields(refusal(frozenTemplate))).To(BeTrue())
	g.Expect(changesImmutableFields(refusal(frozenTemplate, field.Required(field.NewPath("spec", "ports"), "")))).To(BeFalse())
	g.Expect(changesImmutableFields(refusal(field.Invalid(field.NewPath("spec", "type"), "immutable", "unknown type")))).To(BeFalse())
	g.Expect(changesImmutableFields(errors.New("field is immutable"))).To(BeFalse())
}

func TestAFailureDoesNotRepeatTheObject(t *testing.T) {
	g := NewWithT(t)
	job, secret := newRef(jobKind.WithVersion("v1"), "ns", "a"), newRef(secretKind.WithVersion("v1"), "ns", "a")
	g.Expect(childFailure(commonv1.ReasonApplyFailed, job, refusal(frozenTemplate))).To(MatchError("Job ns/a: spec.template: field is immutable"))

	misfit := apierrors.NewInternalError(errors.New("failed to create typed patch object: .data.key: expected string, got 12345"))
	g.Expect(childFailure(commonv1.ReasonApplyFailed, secret, misfit).Error()).To(And(HavePrefix("Secret ns/a:"), Not(ContainSubstring("12345"))))
}

func TestTheGravestErrorGivesTheReason(t *testing.T) {
	g := NewWithT(t)
	waiting := plan.Wait(commonv1.ReasonAPINotFound, "no Routes")
	timeout := failed(commonv1.ReasonPruneFailed, errors.New("timeout"))
	conflict := plan.Stall(commonv1.ReasonNameConflict, "taken")

	v := judge(progress{}, errors.Join(waiting, errors.Join(conflict, timeout)))
	g.Expect(v.state).To(Equal(Stalled))
	g.Expect(v.reason).To(Equal(commonv1.ReasonNameConflict))
	g.Expect(v.message).To(Equal("no Routes; taken; timeout"))
	g.Expect(v.retry).To(MatchError("timeout"))

	g.Expect(judge(progress{}, waiting).retry).To(Succeed(), "a watch ends a wait, not a retry")
}
