lookups: [secrets, hostedclusters, nodepools]
