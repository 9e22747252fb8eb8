package webhooks

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
)

// reviewAccess refuses each field that needs a right that the requester lacks. It asks the API server
// once for each distinct right.
func reviewAccess(ctx context.Context, reviews authorizationclient.SubjectAccessReviewInterface, user authenticationv1.UserInfo, needed []Access, report *Report) error {
	allowed := map[authorizationv1.ResourceAttributes]bool{}
	for _, access := range needed {
		if _, asked := allowed[access.Attributes]; !asked {
			review := AccessReviewFor(user)
			review.Spec.ResourceAttributes = &access.Attributes
			review, err := reviews.Create(ctx, review, metav1.CreateOptions{})
			if err != nil {
				return fmt.Errorf("checking whether %q may %s: %w", user.Username, describeRight(access.Attributes), err)
			}
			allowed[access.Attributes] = review.Status.Allowed
		}
		if !allowed[access.Attributes] {
			report.Forbidden(access.Path, "%q may not %s, and %s: ask an administrator for that right", user.Username, describeRight(access.Attributes), access.Why)
		}
	}
	return nil
}

// AccessReviewFor returns a SubjectAccessReview about a user. The caller fills in the right to ask about.
func AccessReviewFor(user authenticationv1.UserInfo) *authorizationv1.SubjectAccessReview {
	extra := make(map[string]authorizationv1.ExtraValue, len(user.Extra))
	for key, values := range user.Extra {
		extra[key] = authorizationv1.ExtraValue(values)
	}
	return &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: extra,
	}}
}

func describeRight(right authorizationv1.ResourceAttributes) string {
	text := right.Verb + " " + right.Resource
	if right.Name != "" {
		text += fmt.Sprintf(" %q", right.Name)
	}
	if right.Namespace != "" {
		text += fmt.Sprintf(" in namespace %q", right.Namespace)
	}
	return text
}
