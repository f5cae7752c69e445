data {
  int<lower=1> N;
  vector[N] y;
  vector<lower=0>[N] noise;
}
parameters {
  vector[N] z;
  real mu;
  real<lower=0> tau;
}
model {
  z ~ std_normal();
  mu ~ normal(0, 5);
  tau ~ lognormal(0, 1);
  y ~ normal(mu + tau * z, noise);
}
generated quantities {
  vector[N] log_lik;
  for (n in 1:N) log_lik[n] = normal_lpdf(y[n] | mu + tau * z[n], noise[n]);
}
