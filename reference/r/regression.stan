// A regression on a convex mixture of the predictors. One program serves both fits, to be compiled once.
data {
  int<lower=1> N;
  int<lower=1> K;
  matrix[N, K] X;
  vector[N] y;
  real<lower=0> sigma_spread;
}
parameters {
  real intercept;
  real<lower=-20, upper=20> slope;
  simplex[K] share;
  real<lower=0> sigma;
}
model {
  intercept ~ normal(0, 10);
  share ~ dirichlet(rep_vector(2, K));
  sigma ~ lognormal(0, sigma_spread);
  y ~ normal(intercept + slope * (X * share), sigma);
}
generated quantities {
  vector[N] log_lik;
  for (n in 1:N) log_lik[n] = normal_lpdf(y[n] | intercept + slope * (X[n] * share), sigma);
}
