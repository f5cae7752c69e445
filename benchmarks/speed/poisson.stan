data {
  int N, K;
  matrix[N, K] X;
  vector[N] log_exposure;
  array[N] int y;
}
parameters {
  real alpha;
  vector[K] beta;
}
model {
  target += normal_lupdf(alpha | 0, 5) + normal_lupdf(beta | 0, 2.5);
  target += poisson_log_lupmf(y | log_exposure + X * beta + alpha);
}
generated quantities {
  vector[N] log_lik = log_exposure + X * beta + alpha;
  for (i in 1:N) {
    log_lik[i] = poisson_log_lpmf(y[i] | log_lik[i]);
  }
}
