//! `clusterctl move`, which copies a cluster's objects elsewhere and then clears them away.

use crate::kube::object::Object;

/// It puts this in place of all annotations, deletes the object and strips its finalizers.
pub fn is_leaving(object: &Object<'_>) -> bool {
    let mark = "clusterctl.cluster.x-k8s.io/delete-for-move";
    object.annotation(mark).is_set()
}

/// Controllers add their finalizers after the CREATE, so a new object with one is a copy.
pub fn is_arriving(object: &Object<'_>) -> bool {
    let mut finalizers = object.finalizers().items().iter();
    finalizers.any(|finalizer| finalizer.text().contains("cluster.x-k8s.io"))
}
