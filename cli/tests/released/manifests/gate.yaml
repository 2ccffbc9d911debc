approval: {minAffected: 1}
