lookups: [nodepools.karpenter.sh]
