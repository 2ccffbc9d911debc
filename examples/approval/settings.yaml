approval:
  minAffected: 10
