//! A Kubewarden policy that guards CI-runner and worker-node pools.
