<?xml version='1.0' encoding='utf-8'?>
<testsuites name="loomatch compat" tests="3618" failures="0" skipped="0">
  <testsuite name="r_matching/shifts_unsplit" time="2.33" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/shifts_unsplit" name="pointwise elpd_loo" />
    <testcase classname="r_matching/shifts_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/shifts_unsplit" name="pointwise p_loo" />
    <testcase classname="r_matching/shifts_unsplit" name="pointwise looic" />
    <testcase classname="r_matching/shifts_unsplit" name="pareto_k" />
    <testcase classname="r_matching/shifts_unsplit" name="n_eff" />
    <testcase classname="r_matching/shifts_unsplit" name="estimates and SEs" />
    <testcase classname="r_matching/shifts_unsplit" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/scaling_unsplit" time="0.01" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/scaling_unsplit" name="pointwise elpd_loo" />
    <testcase classname="r_matching/scaling_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/scaling_unsplit" name="pointwise p_loo" />
    <testcase classname="r_matching/scaling_unsplit" name="pointwise looic" />
    <testcase classname="r_matching/scaling_unsplit" name="pareto_k" />
    <testcase classname="r_matching/scaling_unsplit" name="n_eff" />
    <testcase classname="r_matching/scaling_unsplit" name="estimates and SEs" />
    <testcase classname="r_matching/scaling_unsplit" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/covariance_unsplit" time="0.02" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/covariance_unsplit" name="pointwise elpd_loo" />
    <testcase classname="r_matching/covariance_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/covariance_unsplit" name="pointwise p_loo" />
    <testcase classname="r_matching/covariance_unsplit" name="pointwise looic" />
    <testcase classname="r_matching/covariance_unsplit" name="pareto_k" />
    <testcase classname="r_matching/covariance_unsplit" name="n_eff" />
    <testcase classname="r_matching/covariance_unsplit" name="estimates and SEs" />
    <testcase classname="r_matching/covariance_unsplit" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/scaling_after_covariance_unsplit" time="0.04" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="pointwise elpd_loo" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="pointwise p_loo" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="pointwise looic" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="pareto_k" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="n_eff" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="estimates and SEs" />
    <testcase classname="r_matching/scaling_after_covariance_unsplit" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/shifts_split" time="0.02" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/shifts_split" name="pointwise elpd_loo" />
    <testcase classname="r_matching/shifts_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/shifts_split" name="pointwise p_loo" />
    <testcase classname="r_matching/shifts_split" name="pointwise looic" />
    <testcase classname="r_matching/shifts_split" name="pareto_k" />
    <testcase classname="r_matching/shifts_split" name="n_eff" />
    <testcase classname="r_matching/shifts_split" name="estimates and SEs" />
    <testcase classname="r_matching/shifts_split" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/scaling_split" time="0.03" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/scaling_split" name="pointwise elpd_loo" />
    <testcase classname="r_matching/scaling_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/scaling_split" name="pointwise p_loo" />
    <testcase classname="r_matching/scaling_split" name="pointwise looic" />
    <testcase classname="r_matching/scaling_split" name="pareto_k" />
    <testcase classname="r_matching/scaling_split" name="n_eff" />
    <testcase classname="r_matching/scaling_split" name="estimates and SEs" />
    <testcase classname="r_matching/scaling_split" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/covariance_split" time="0.03" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/covariance_split" name="pointwise elpd_loo" />
    <testcase classname="r_matching/covariance_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/covariance_split" name="pointwise p_loo" />
    <testcase classname="r_matching/covariance_split" name="pointwise looic" />
    <testcase classname="r_matching/covariance_split" name="pareto_k" />
    <testcase classname="r_matching/covariance_split" name="n_eff" />
    <testcase classname="r_matching/covariance_split" name="estimates and SEs" />
    <testcase classname="r_matching/covariance_split" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/scaling_after_covariance_split" time="0.04" tests="8" failures="0" skipped="0">
    <testcase classname="r_matching/scaling_after_covariance_split" name="pointwise elpd_loo" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="pointwise p_loo" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="pointwise looic" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="pareto_k" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="n_eff" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="estimates and SEs" />
    <testcase classname="r_matching/scaling_after_covariance_split" name="accepted steps, ours and loo's" />
  </testsuite>
  <testsuite name="r_matching/scaling_own_split" time="0.03" tests="1" failures="0" skipped="0">
    <testcase classname="r_matching/scaling_own_split" name="pointwise elpd_loo" />
  </testsuite>
  <testsuite name="r_matching/covariance_own_split" time="0.03" tests="1" failures="0" skipped="0">
    <testcase classname="r_matching/covariance_own_split" name="pointwise elpd_loo" />
  </testsuite>
  <testsuite name="r_stan_fits/regression" time="102.02" tests="12" failures="0" skipped="0">
    <testcase classname="r_stan_fits/regression" name="lp__ draws" />
    <testcase classname="r_stan_fits/regression" name="unsplit pointwise elpd_loo" />
    <testcase classname="r_stan_fits/regression" name="unsplit pointwise mcse_elpd_loo" />
    <testcase classname="r_stan_fits/regression" name="unsplit pointwise p_loo" />
    <testcase classname="r_stan_fits/regression" name="unsplit pointwise looic" />
    <testcase classname="r_stan_fits/regression" name="unsplit pareto_k" />
    <testcase classname="r_stan_fits/regression" name="unsplit n_eff" />
    <testcase classname="r_stan_fits/regression" name="split pointwise elpd_loo" />
    <testcase classname="r_stan_fits/regression" name="split pointwise p_loo" />
    <testcase classname="r_stan_fits/regression" name="split pointwise looic" />
    <testcase classname="r_stan_fits/regression" name="split pareto_k" />
    <testcase classname="r_stan_fits/regression" name="kinds of accepted step" />
  </testsuite>
  <testsuite name="r_stan_fits/constrained" time="0.41" tests="17" failures="0" skipped="0">
    <testcase classname="r_stan_fits/constrained" name="lp__ draws" />
    <testcase classname="r_stan_fits/constrained" name="unsplit pointwise elpd_loo" />
    <testcase classname="r_stan_fits/constrained" name="unsplit pointwise mcse_elpd_loo" />
    <testcase classname="r_stan_fits/constrained" name="unsplit pointwise p_loo" />
    <testcase classname="r_stan_fits/constrained" name="unsplit pointwise looic" />
    <testcase classname="r_stan_fits/constrained" name="unsplit pareto_k" />
    <testcase classname="r_stan_fits/constrained" name="unsplit n_eff" />
    <testcase classname="r_stan_fits/constrained" name="unsplit estimates and SEs" />
    <testcase classname="r_stan_fits/constrained" name="unsplit accepted steps" />
    <testcase classname="r_stan_fits/constrained" name="split pointwise elpd_loo" />
    <testcase classname="r_stan_fits/constrained" name="split pointwise mcse_elpd_loo" />
    <testcase classname="r_stan_fits/constrained" name="split pointwise p_loo" />
    <testcase classname="r_stan_fits/constrained" name="split pointwise looic" />
    <testcase classname="r_stan_fits/constrained" name="split pareto_k" />
    <testcase classname="r_stan_fits/constrained" name="split n_eff" />
    <testcase classname="r_stan_fits/constrained" name="split estimates and SEs" />
    <testcase classname="r_stan_fits/constrained" name="split accepted steps" />
  </testsuite>
  <testsuite name="r_stan_fits/cmdstanpy" time="0.89" tests="4" failures="0" skipped="0">
    <testcase classname="r_stan_fits/cmdstanpy" name="pointwise elpd_loo" />
    <testcase classname="r_stan_fits/cmdstanpy" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_stan_fits/cmdstanpy" name="pointwise p_loo" />
    <testcase classname="r_stan_fits/cmdstanpy" name="pointwise looic" />
  </testsuite>
  <testsuite name="r_estimators/psis_bounded" time="0.29" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_bounded" name="tail_length" />
    <testcase classname="r_estimators/psis_bounded" name="pareto_k" />
    <testcase classname="r_estimators/psis_bounded" name="log_weights" />
    <testcase classname="r_estimators/psis_bounded" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_lognormal" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_lognormal" name="tail_length" />
    <testcase classname="r_estimators/psis_lognormal" name="pareto_k" />
    <testcase classname="r_estimators/psis_lognormal" name="log_weights" />
    <testcase classname="r_estimators/psis_lognormal" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_shape_0.3" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_shape_0.3" name="tail_length" />
    <testcase classname="r_estimators/psis_shape_0.3" name="pareto_k" />
    <testcase classname="r_estimators/psis_shape_0.3" name="log_weights" />
    <testcase classname="r_estimators/psis_shape_0.3" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_shape_0.7" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_shape_0.7" name="tail_length" />
    <testcase classname="r_estimators/psis_shape_0.7" name="pareto_k" />
    <testcase classname="r_estimators/psis_shape_0.7" name="log_weights" />
    <testcase classname="r_estimators/psis_shape_0.7" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_shape_1.2" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_shape_1.2" name="tail_length" />
    <testcase classname="r_estimators/psis_shape_1.2" name="pareto_k" />
    <testcase classname="r_estimators/psis_shape_1.2" name="log_weights" />
    <testcase classname="r_estimators/psis_shape_1.2" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_shape_5" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_shape_5" name="tail_length" />
    <testcase classname="r_estimators/psis_shape_5" name="pareto_k" />
    <testcase classname="r_estimators/psis_shape_5" name="log_weights" />
    <testcase classname="r_estimators/psis_shape_5" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_odd_draws" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_odd_draws" name="tail_length" />
    <testcase classname="r_estimators/psis_odd_draws" name="pareto_k" />
    <testcase classname="r_estimators/psis_odd_draws" name="log_weights" />
    <testcase classname="r_estimators/psis_odd_draws" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_r_eff_0.001" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_r_eff_0.001" name="tail_length" />
    <testcase classname="r_estimators/psis_r_eff_0.001" name="pareto_k" />
    <testcase classname="r_estimators/psis_r_eff_0.001" name="log_weights" />
    <testcase classname="r_estimators/psis_r_eff_0.001" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_r_eff_2.5" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_r_eff_2.5" name="tail_length" />
    <testcase classname="r_estimators/psis_r_eff_2.5" name="pareto_k" />
    <testcase classname="r_estimators/psis_r_eff_2.5" name="log_weights" />
    <testcase classname="r_estimators/psis_r_eff_2.5" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_no_tail" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_no_tail" name="tail_length" />
    <testcase classname="r_estimators/psis_no_tail" name="pareto_k" />
    <testcase classname="r_estimators/psis_no_tail" name="log_weights" />
    <testcase classname="r_estimators/psis_no_tail" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_tail_of_6" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_tail_of_6" name="tail_length" />
    <testcase classname="r_estimators/psis_tail_of_6" name="pareto_k" />
    <testcase classname="r_estimators/psis_tail_of_6" name="log_weights" />
    <testcase classname="r_estimators/psis_tail_of_6" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_ties" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_ties" name="tail_length" />
    <testcase classname="r_estimators/psis_ties" name="pareto_k" />
    <testcase classname="r_estimators/psis_ties" name="log_weights" />
    <testcase classname="r_estimators/psis_ties" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_large_offset" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_large_offset" name="tail_length" />
    <testcase classname="r_estimators/psis_large_offset" name="pareto_k" />
    <testcase classname="r_estimators/psis_large_offset" name="log_weights" />
    <testcase classname="r_estimators/psis_large_offset" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_flat_tail" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_flat_tail" name="tail_length" />
    <testcase classname="r_estimators/psis_flat_tail" name="pareto_k" />
    <testcase classname="r_estimators/psis_flat_tail" name="log_weights" />
    <testcase classname="r_estimators/psis_flat_tail" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/psis_minus_infinity" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="r_estimators/psis_minus_infinity" name="tail_length" />
    <testcase classname="r_estimators/psis_minus_infinity" name="pareto_k" />
    <testcase classname="r_estimators/psis_minus_infinity" name="log_weights" />
    <testcase classname="r_estimators/psis_minus_infinity" name="n_eff" />
  </testsuite>
  <testsuite name="r_estimators/loo_tail_shapes" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_tail_shapes" name="relative_eff" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise looic" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pareto_k" />
    <testcase classname="r_estimators/loo_tail_shapes" name="n_eff" />
    <testcase classname="r_estimators/loo_tail_shapes" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_tail_shapes" name="pointwise waic" />
    <testcase classname="r_estimators/loo_tail_shapes" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_tail_shapes" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_one_chain" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_one_chain" name="relative_eff" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise looic" />
    <testcase classname="r_estimators/loo_one_chain" name="pareto_k" />
    <testcase classname="r_estimators/loo_one_chain" name="n_eff" />
    <testcase classname="r_estimators/loo_one_chain" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_one_chain" name="pointwise waic" />
    <testcase classname="r_estimators/loo_one_chain" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_one_chain" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_eight_chains" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_eight_chains" name="relative_eff" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise looic" />
    <testcase classname="r_estimators/loo_eight_chains" name="pareto_k" />
    <testcase classname="r_estimators/loo_eight_chains" name="n_eff" />
    <testcase classname="r_estimators/loo_eight_chains" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_eight_chains" name="pointwise waic" />
    <testcase classname="r_estimators/loo_eight_chains" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_eight_chains" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_odd_draws" time="0.02" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_odd_draws" name="relative_eff" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise looic" />
    <testcase classname="r_estimators/loo_odd_draws" name="pareto_k" />
    <testcase classname="r_estimators/loo_odd_draws" name="n_eff" />
    <testcase classname="r_estimators/loo_odd_draws" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_odd_draws" name="pointwise waic" />
    <testcase classname="r_estimators/loo_odd_draws" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_odd_draws" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_antithetic" time="0.02" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_antithetic" name="relative_eff" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise looic" />
    <testcase classname="r_estimators/loo_antithetic" name="pareto_k" />
    <testcase classname="r_estimators/loo_antithetic" name="n_eff" />
    <testcase classname="r_estimators/loo_antithetic" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_antithetic" name="pointwise waic" />
    <testcase classname="r_estimators/loo_antithetic" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_antithetic" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_slow_mixing" time="0.03" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_slow_mixing" name="relative_eff" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise looic" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pareto_k" />
    <testcase classname="r_estimators/loo_slow_mixing" name="n_eff" />
    <testcase classname="r_estimators/loo_slow_mixing" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_slow_mixing" name="pointwise waic" />
    <testcase classname="r_estimators/loo_slow_mixing" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_slow_mixing" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_unmixed_chains" time="0.02" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_unmixed_chains" name="relative_eff" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise looic" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pareto_k" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="n_eff" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="pointwise waic" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_unmixed_chains" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_ties" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_ties" name="relative_eff" />
    <testcase classname="r_estimators/loo_ties" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_ties" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_ties" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_ties" name="pointwise looic" />
    <testcase classname="r_estimators/loo_ties" name="pareto_k" />
    <testcase classname="r_estimators/loo_ties" name="n_eff" />
    <testcase classname="r_estimators/loo_ties" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_ties" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_ties" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_ties" name="pointwise waic" />
    <testcase classname="r_estimators/loo_ties" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_ties" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_2_draws" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_2_draws" name="relative_eff" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise looic" />
    <testcase classname="r_estimators/loo_2_draws" name="pareto_k" />
    <testcase classname="r_estimators/loo_2_draws" name="n_eff" />
    <testcase classname="r_estimators/loo_2_draws" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_2_draws" name="pointwise waic" />
    <testcase classname="r_estimators/loo_2_draws" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_2_draws" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_5_draws" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_5_draws" name="relative_eff" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise looic" />
    <testcase classname="r_estimators/loo_5_draws" name="pareto_k" />
    <testcase classname="r_estimators/loo_5_draws" name="n_eff" />
    <testcase classname="r_estimators/loo_5_draws" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_5_draws" name="pointwise waic" />
    <testcase classname="r_estimators/loo_5_draws" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_5_draws" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_11_draws" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_11_draws" name="relative_eff" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise looic" />
    <testcase classname="r_estimators/loo_11_draws" name="pareto_k" />
    <testcase classname="r_estimators/loo_11_draws" name="n_eff" />
    <testcase classname="r_estimators/loo_11_draws" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_11_draws" name="pointwise waic" />
    <testcase classname="r_estimators/loo_11_draws" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_11_draws" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_20_draws" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_20_draws" name="relative_eff" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise looic" />
    <testcase classname="r_estimators/loo_20_draws" name="pareto_k" />
    <testcase classname="r_estimators/loo_20_draws" name="n_eff" />
    <testcase classname="r_estimators/loo_20_draws" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_20_draws" name="pointwise waic" />
    <testcase classname="r_estimators/loo_20_draws" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_20_draws" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_30_draws" time="0.0" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_30_draws" name="relative_eff" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise looic" />
    <testcase classname="r_estimators/loo_30_draws" name="pareto_k" />
    <testcase classname="r_estimators/loo_30_draws" name="n_eff" />
    <testcase classname="r_estimators/loo_30_draws" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_30_draws" name="pointwise waic" />
    <testcase classname="r_estimators/loo_30_draws" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_30_draws" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/loo_alternating" time="0.0" tests="13" failures="0" skipped="0">
    <testcase classname="r_estimators/loo_alternating" name="relative_eff" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise p_loo" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise looic" />
    <testcase classname="r_estimators/loo_alternating" name="pareto_k" />
    <testcase classname="r_estimators/loo_alternating" name="n_eff" />
    <testcase classname="r_estimators/loo_alternating" name="estimates and SEs" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise elpd_waic" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise p_waic" />
    <testcase classname="r_estimators/loo_alternating" name="pointwise waic" />
    <testcase classname="r_estimators/loo_alternating" name="WAIC estimates and SEs" />
    <testcase classname="r_estimators/loo_alternating" name="PSIS log weights" />
  </testsuite>
  <testsuite name="r_estimators/approximate_posterior" time="0.0" tests="7" failures="0" skipped="0">
    <testcase classname="r_estimators/approximate_posterior" name="pointwise elpd_loo" />
    <testcase classname="r_estimators/approximate_posterior" name="pointwise mcse_elpd_loo" />
    <testcase classname="r_estimators/approximate_posterior" name="pointwise p_loo" />
    <testcase classname="r_estimators/approximate_posterior" name="pointwise looic" />
    <testcase classname="r_estimators/approximate_posterior" name="pareto_k" />
    <testcase classname="r_estimators/approximate_posterior" name="n_eff" />
    <testcase classname="r_estimators/approximate_posterior" name="estimates and SEs" />
  </testsuite>
  <testsuite name="r_choosing/pointwise" time="2.29" tests="1" failures="0" skipped="0">
    <testcase classname="r_choosing/pointwise" name="pointwise elpd_loo" />
  </testsuite>
  <testsuite name="r_choosing/compare" time="0.01" tests="3" failures="0" skipped="0">
    <testcase classname="r_choosing/compare" name="order of the models" />
    <testcase classname="r_choosing/compare" name="elpd_diff" />
    <testcase classname="r_choosing/compare" name="se_diff" />
  </testsuite>
  <testsuite name="r_choosing/weights" time="0.01" tests="4" failures="0" skipped="0">
    <testcase classname="r_choosing/weights" name="stacking weights" />
    <testcase classname="r_choosing/weights" name="pseudo_bma weights" />
    <testcase classname="r_choosing/weights" name="pseudo_bma_plus weights" />
    <testcase classname="r_choosing/weights" name="stacking optimum: largest mean density over the mixture's" />
  </testsuite>
  <testsuite name="r_diagnostics/many_high_k" time="0.02" tests="3" failures="0" skipped="0">
    <testcase classname="r_diagnostics/many_high_k" name="reliable" />
    <testcase classname="r_diagnostics/many_high_k" name="count in the warning" />
    <testcase classname="r_diagnostics/many_high_k" name="warning of bias in the others" />
  </testsuite>
  <testsuite name="r_diagnostics/few_high_k" time="0.4" tests="3" failures="0" skipped="0">
    <testcase classname="r_diagnostics/few_high_k" name="reliable" />
    <testcase classname="r_diagnostics/few_high_k" name="count in the warning" />
    <testcase classname="r_diagnostics/few_high_k" name="warning of bias in the others" />
  </testsuite>
  <testsuite name="r_diagnostics/outliers" time="0.11" tests="3" failures="0" skipped="0">
    <testcase classname="r_diagnostics/outliers" name="reliable" />
    <testcase classname="r_diagnostics/outliers" name="count in the warning" />
    <testcase classname="r_diagnostics/outliers" name="warning of bias in the others" />
  </testsuite>
  <testsuite name="r_diagnostics/small_offset" time="0.02" tests="5" failures="0" skipped="0">
    <testcase classname="r_diagnostics/small_offset" name="bulk R-hat and ESS" />
    <testcase classname="r_diagnostics/small_offset" name="reliable" />
    <testcase classname="r_diagnostics/small_offset" name="warning" />
    <testcase classname="r_diagnostics/small_offset" name="reliable, r_eff=1" />
    <testcase classname="r_diagnostics/small_offset" name="warning, r_eff=1" />
  </testsuite>
  <testsuite name="r_diagnostics/large_offset" time="0.01" tests="5" failures="0" skipped="0">
    <testcase classname="r_diagnostics/large_offset" name="bulk R-hat and ESS" />
    <testcase classname="r_diagnostics/large_offset" name="reliable" />
    <testcase classname="r_diagnostics/large_offset" name="warning" />
    <testcase classname="r_diagnostics/large_offset" name="reliable, r_eff=1" />
    <testcase classname="r_diagnostics/large_offset" name="warning, r_eff=1" />
  </testsuite>
  <testsuite name="r_diagnostics/autocorrelated" time="0.02" tests="5" failures="0" skipped="0">
    <testcase classname="r_diagnostics/autocorrelated" name="bulk R-hat and ESS" />
    <testcase classname="r_diagnostics/autocorrelated" name="reliable" />
    <testcase classname="r_diagnostics/autocorrelated" name="warning" />
    <testcase classname="r_diagnostics/autocorrelated" name="reliable, r_eff=1" />
    <testcase classname="r_diagnostics/autocorrelated" name="warning, r_eff=1" />
  </testsuite>
  <testsuite name="r_diagnostics/drift_in_one_chain" time="0.01" tests="5" failures="0" skipped="0">
    <testcase classname="r_diagnostics/drift_in_one_chain" name="bulk R-hat and ESS" />
    <testcase classname="r_diagnostics/drift_in_one_chain" name="reliable" />
    <testcase classname="r_diagnostics/drift_in_one_chain" name="warning" />
    <testcase classname="r_diagnostics/drift_in_one_chain" name="reliable, r_eff=1" />
    <testcase classname="r_diagnostics/drift_in_one_chain" name="warning, r_eff=1" />
  </testsuite>
  <testsuite name="r_diagnostics/low_ess" time="0.01" tests="5" failures="0" skipped="0">
    <testcase classname="r_diagnostics/low_ess" name="bulk R-hat and ESS" />
    <testcase classname="r_diagnostics/low_ess" name="reliable" />
    <testcase classname="r_diagnostics/low_ess" name="warning" />
    <testcase classname="r_diagnostics/low_ess" name="reliable, r_eff=1" />
    <testcase classname="r_diagnostics/low_ess" name="warning, r_eff=1" />
  </testsuite>
  <testsuite name="r_faults/split_inverse" time="1.35" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/split_inverse" name="elpd_loo against the definition" />
    <testcase classname="r_faults/split_inverse" name="elpd_loo against loo" />
  </testsuite>
  <testsuite name="r_faults/split_order" time="0.02" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/split_order" name="elpd_loo against the definition" />
    <testcase classname="r_faults/split_order" name="elpd_loo against loo" />
  </testsuite>
  <testsuite name="r_faults/split_r_eff" time="0.02" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/split_r_eff" name="n_eff against the definition" />
    <testcase classname="r_faults/split_r_eff" name="n_eff against loo" />
  </testsuite>
  <testsuite name="r_faults/matched_mcse" time="0.01" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/matched_mcse" name="mcse_elpd_loo against the definition" />
    <testcase classname="r_faults/matched_mcse" name="mcse_elpd_loo against loo" />
  </testsuite>
  <testsuite name="r_faults/tiny_r_eff" time="0.01" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/tiny_r_eff" name="r_eff against the definition" />
    <testcase classname="r_faults/tiny_r_eff" name="r_eff against loo" />
  </testsuite>
  <testsuite name="r_faults/tiny_mcse" time="0.01" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/tiny_mcse" name="mcse_elpd_loo against the definition" />
    <testcase classname="r_faults/tiny_mcse" name="mcse_elpd_loo against loo" />
  </testsuite>
  <testsuite name="r_faults/constant_column" time="0.01" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/constant_column" name="pareto_k against the definition" />
    <testcase classname="r_faults/constant_column" name="pareto_k against loo" />
  </testsuite>
  <testsuite name="r_faults/tied_quartile" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="r_faults/tied_quartile" name="pareto_k against the definition" />
    <testcase classname="r_faults/tied_quartile" name="pareto_k against loo" />
  </testsuite>
  <testsuite name="kernels/moments_uniform" time="0.02" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_uniform" name="mean" />
    <testcase classname="kernels/moments_uniform" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_uniform_unbiased" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_uniform_unbiased" name="mean" />
    <testcase classname="kernels/moments_uniform_unbiased" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_weighted" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_weighted" name="mean" />
    <testcase classname="kernels/moments_weighted" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_weighted_unbiased" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_weighted_unbiased" name="mean" />
    <testcase classname="kernels/moments_weighted_unbiased" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_zero_weights" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_zero_weights" name="mean" />
    <testcase classname="kernels/moments_zero_weights" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_weights_whose_sum_overflows" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_weights_whose_sum_overflows" name="mean" />
    <testcase classname="kernels/moments_weights_whose_sum_overflows" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_tiny_weights" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_tiny_weights" name="mean" />
    <testcase classname="kernels/moments_tiny_weights" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_one_effective_draw" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_one_effective_draw" name="mean" />
    <testcase classname="kernels/moments_one_effective_draw" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_one_row" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_one_row" name="mean" />
    <testcase classname="kernels/moments_one_row" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_one_parameter" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_one_parameter" name="mean" />
    <testcase classname="kernels/moments_one_parameter" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_singular_covariance" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_singular_covariance" name="mean" />
    <testcase classname="kernels/moments_singular_covariance" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_large_offset" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_large_offset" name="mean" />
    <testcase classname="kernels/moments_large_offset" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_many_rows" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_many_rows" name="mean" />
    <testcase classname="kernels/moments_many_rows" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_several_blocks" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_several_blocks" name="mean" />
    <testcase classname="kernels/moments_several_blocks" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_cancelling_blocks" time="0.01" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/moments_cancelling_blocks" name="mean" />
    <testcase classname="kernels/moments_cancelling_blocks" name="covariance" />
  </testsuite>
  <testsuite name="kernels/moments_mixed_units" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="kernels/moments_mixed_units" name="mean" />
    <testcase classname="kernels/moments_mixed_units" name="mean, relative" />
    <testcase classname="kernels/moments_mixed_units" name="covariance" />
    <testcase classname="kernels/moments_mixed_units" name="covariance, relative" />
  </testsuite>
  <testsuite name="kernels/map_correlated" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/map_correlated" name="matrix" />
    <testcase classname="kernels/map_correlated" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/map_reversed" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/map_reversed" name="matrix" />
    <testcase classname="kernels/map_reversed" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/map_onto_itself" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/map_onto_itself" name="matrix" />
    <testcase classname="kernels/map_onto_itself" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/map_one_parameter" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/map_one_parameter" name="matrix" />
    <testcase classname="kernels/map_one_parameter" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/map_mixed_units" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="kernels/map_mixed_units" name="matrix" />
    <testcase classname="kernels/map_mixed_units" name="matrix, relative" />
    <testcase classname="kernels/map_mixed_units" name="log_abs_det" />
    <testcase classname="kernels/map_mixed_units" name="mapped source covariance" />
  </testsuite>
  <testsuite name="kernels/map_determinant_overflows" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="kernels/map_determinant_overflows" name="matrix" />
    <testcase classname="kernels/map_determinant_overflows" name="matrix, relative" />
    <testcase classname="kernels/map_determinant_overflows" name="log_abs_det" />
    <testcase classname="kernels/map_determinant_overflows" name="mapped source covariance" />
  </testsuite>
  <testsuite name="kernels/map_determinant_underflows" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="kernels/map_determinant_underflows" name="matrix" />
    <testcase classname="kernels/map_determinant_underflows" name="matrix, relative" />
    <testcase classname="kernels/map_determinant_underflows" name="log_abs_det" />
    <testcase classname="kernels/map_determinant_underflows" name="mapped source covariance" />
  </testsuite>
  <testsuite name="kernels/map_asymmetry_within_tolerance" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/map_asymmetry_within_tolerance" name="matrix" />
    <testcase classname="kernels/map_asymmetry_within_tolerance" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/map_pivot_above_threshold" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/map_pivot_above_threshold" name="matrix" />
    <testcase classname="kernels/map_pivot_above_threshold" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_orientation" time="0.01" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/affine_orientation" name="draws" />
    <testcase classname="kernels/affine_orientation" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_reflection" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/affine_reflection" name="draws" />
    <testcase classname="kernels/affine_reflection" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_one_parameter" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/affine_one_parameter" name="draws" />
    <testcase classname="kernels/affine_one_parameter" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_large_shift" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/affine_large_shift" name="draws" />
    <testcase classname="kernels/affine_large_shift" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_rank_above_threshold" time="0.0" tests="2" failures="0" skipped="0">
    <testcase classname="kernels/affine_rank_above_threshold" name="draws" />
    <testcase classname="kernels/affine_rank_above_threshold" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_mixed_units" time="0.0" tests="3" failures="0" skipped="0">
    <testcase classname="kernels/affine_mixed_units" name="draws" />
    <testcase classname="kernels/affine_mixed_units" name="draws, relative" />
    <testcase classname="kernels/affine_mixed_units" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_determinant_overflows" time="0.0" tests="3" failures="0" skipped="0">
    <testcase classname="kernels/affine_determinant_overflows" name="draws" />
    <testcase classname="kernels/affine_determinant_overflows" name="draws, relative" />
    <testcase classname="kernels/affine_determinant_overflows" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_determinant_underflows" time="0.0" tests="3" failures="0" skipped="0">
    <testcase classname="kernels/affine_determinant_underflows" name="draws" />
    <testcase classname="kernels/affine_determinant_underflows" name="draws, relative" />
    <testcase classname="kernels/affine_determinant_underflows" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/affine_subnormal_scale" time="0.0" tests="3" failures="0" skipped="0">
    <testcase classname="kernels/affine_subnormal_scale" name="draws" />
    <testcase classname="kernels/affine_subnormal_scale" name="draws, relative" />
    <testcase classname="kernels/affine_subnormal_scale" name="log_abs_det" />
  </testsuite>
  <testsuite name="kernels/draws_moments_refusals" time="0.0" tests="10" failures="0" skipped="0">
    <testcase classname="kernels/draws_moments_refusals" name="error code: empty" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: negative weight" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: all weights zero" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: unknown normalization" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: unbiased one effective draw" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: unbiased rounds to one draw" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: too few weights" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: nan in zero weight row" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: infinite weight" />
    <testcase classname="kernels/draws_moments_refusals" name="error code: covariance overflows" />
  </testsuite>
  <testsuite name="kernels/draws_covariance_map_refusals" time="0.0" tests="8" failures="0" skipped="0">
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: asymmetry past tolerance" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: not square" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: different sizes" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: nan" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: pivot below threshold" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: singular source" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: indefinite target" />
    <testcase classname="kernels/draws_covariance_map_refusals" name="error code: zero variance" />
  </testsuite>
  <testsuite name="kernels/draws_affine_refusals" time="0.0" tests="8" failures="0" skipped="0">
    <testcase classname="kernels/draws_affine_refusals" name="error code: wrong matrix size" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: wrong shift size" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: infinite shift" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: result overflows" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: zero row" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: zero column" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: dependent rows" />
    <testcase classname="kernels/draws_affine_refusals" name="error code: rank below threshold" />
  </testsuite>
  <testsuite name="kernels/round_trip" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="kernels/round_trip" name="moved mean" />
    <testcase classname="kernels/round_trip" name="moved covariance" />
    <testcase classname="kernels/round_trip" name="draws moved back" />
    <testcase classname="kernels/round_trip" name="sum of both log determinants" />
  </testsuite>
  <testsuite name="estimators/psis_bounded" time="0.06" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_bounded" name="tail_length" />
    <testcase classname="estimators/psis_bounded" name="pareto_k" />
    <testcase classname="estimators/psis_bounded" name="log_weights" />
    <testcase classname="estimators/psis_bounded" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_lognormal" time="0.01" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_lognormal" name="tail_length" />
    <testcase classname="estimators/psis_lognormal" name="pareto_k" />
    <testcase classname="estimators/psis_lognormal" name="log_weights" />
    <testcase classname="estimators/psis_lognormal" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_shape_0.3" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_shape_0.3" name="tail_length" />
    <testcase classname="estimators/psis_shape_0.3" name="pareto_k" />
    <testcase classname="estimators/psis_shape_0.3" name="log_weights" />
    <testcase classname="estimators/psis_shape_0.3" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_shape_0.7" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_shape_0.7" name="tail_length" />
    <testcase classname="estimators/psis_shape_0.7" name="pareto_k" />
    <testcase classname="estimators/psis_shape_0.7" name="log_weights" />
    <testcase classname="estimators/psis_shape_0.7" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_shape_1.2" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_shape_1.2" name="tail_length" />
    <testcase classname="estimators/psis_shape_1.2" name="pareto_k" />
    <testcase classname="estimators/psis_shape_1.2" name="log_weights" />
    <testcase classname="estimators/psis_shape_1.2" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_shape_5" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_shape_5" name="tail_length" />
    <testcase classname="estimators/psis_shape_5" name="pareto_k" />
    <testcase classname="estimators/psis_shape_5" name="log_weights" />
    <testcase classname="estimators/psis_shape_5" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_odd_draws" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_odd_draws" name="tail_length" />
    <testcase classname="estimators/psis_odd_draws" name="pareto_k" />
    <testcase classname="estimators/psis_odd_draws" name="log_weights" />
    <testcase classname="estimators/psis_odd_draws" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_r_eff_0.001" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_r_eff_0.001" name="tail_length" />
    <testcase classname="estimators/psis_r_eff_0.001" name="pareto_k" />
    <testcase classname="estimators/psis_r_eff_0.001" name="log_weights" />
    <testcase classname="estimators/psis_r_eff_0.001" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_r_eff_2.5" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_r_eff_2.5" name="tail_length" />
    <testcase classname="estimators/psis_r_eff_2.5" name="pareto_k" />
    <testcase classname="estimators/psis_r_eff_2.5" name="log_weights" />
    <testcase classname="estimators/psis_r_eff_2.5" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_no_tail" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_no_tail" name="tail_length" />
    <testcase classname="estimators/psis_no_tail" name="pareto_k" />
    <testcase classname="estimators/psis_no_tail" name="log_weights" />
    <testcase classname="estimators/psis_no_tail" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_tail_of_5" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_tail_of_5" name="tail_length" />
    <testcase classname="estimators/psis_tail_of_5" name="pareto_k" />
    <testcase classname="estimators/psis_tail_of_5" name="log_weights" />
    <testcase classname="estimators/psis_tail_of_5" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_tail_of_6" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_tail_of_6" name="tail_length" />
    <testcase classname="estimators/psis_tail_of_6" name="pareto_k" />
    <testcase classname="estimators/psis_tail_of_6" name="log_weights" />
    <testcase classname="estimators/psis_tail_of_6" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_ties" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_ties" name="tail_length" />
    <testcase classname="estimators/psis_ties" name="pareto_k" />
    <testcase classname="estimators/psis_ties" name="log_weights" />
    <testcase classname="estimators/psis_ties" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_large_offset" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_large_offset" name="tail_length" />
    <testcase classname="estimators/psis_large_offset" name="pareto_k" />
    <testcase classname="estimators/psis_large_offset" name="log_weights" />
    <testcase classname="estimators/psis_large_offset" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_flat_tail" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_flat_tail" name="tail_length" />
    <testcase classname="estimators/psis_flat_tail" name="pareto_k" />
    <testcase classname="estimators/psis_flat_tail" name="log_weights" />
    <testcase classname="estimators/psis_flat_tail" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_tied_quartile" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_tied_quartile" name="tail_length" />
    <testcase classname="estimators/psis_tied_quartile" name="pareto_k" />
    <testcase classname="estimators/psis_tied_quartile" name="log_weights" />
    <testcase classname="estimators/psis_tied_quartile" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/psis_minus_infinity" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="estimators/psis_minus_infinity" name="tail_length" />
    <testcase classname="estimators/psis_minus_infinity" name="pareto_k" />
    <testcase classname="estimators/psis_minus_infinity" name="log_weights" />
    <testcase classname="estimators/psis_minus_infinity" name="n_eff" />
  </testsuite>
  <testsuite name="estimators/loo_tail_shapes" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_tail_shapes" name="relative_eff" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise p_loo" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise looic" />
    <testcase classname="estimators/loo_tail_shapes" name="pareto_k" />
    <testcase classname="estimators/loo_tail_shapes" name="n_eff" />
    <testcase classname="estimators/loo_tail_shapes" name="estimates and SEs" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise p_waic" />
    <testcase classname="estimators/loo_tail_shapes" name="pointwise waic" />
    <testcase classname="estimators/loo_tail_shapes" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_tail_shapes" name="k_threshold" />
    <testcase classname="estimators/loo_tail_shapes" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_one_chain" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_one_chain" name="relative_eff" />
    <testcase classname="estimators/loo_one_chain" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_one_chain" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_one_chain" name="pointwise p_loo" />
    <testcase classname="estimators/loo_one_chain" name="pointwise looic" />
    <testcase classname="estimators/loo_one_chain" name="pareto_k" />
    <testcase classname="estimators/loo_one_chain" name="n_eff" />
    <testcase classname="estimators/loo_one_chain" name="estimates and SEs" />
    <testcase classname="estimators/loo_one_chain" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_one_chain" name="pointwise p_waic" />
    <testcase classname="estimators/loo_one_chain" name="pointwise waic" />
    <testcase classname="estimators/loo_one_chain" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_one_chain" name="k_threshold" />
    <testcase classname="estimators/loo_one_chain" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_eight_chains" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_eight_chains" name="relative_eff" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise p_loo" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise looic" />
    <testcase classname="estimators/loo_eight_chains" name="pareto_k" />
    <testcase classname="estimators/loo_eight_chains" name="n_eff" />
    <testcase classname="estimators/loo_eight_chains" name="estimates and SEs" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise p_waic" />
    <testcase classname="estimators/loo_eight_chains" name="pointwise waic" />
    <testcase classname="estimators/loo_eight_chains" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_eight_chains" name="k_threshold" />
    <testcase classname="estimators/loo_eight_chains" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_odd_draws" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_odd_draws" name="relative_eff" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_odd_draws" name="pareto_k" />
    <testcase classname="estimators/loo_odd_draws" name="n_eff" />
    <testcase classname="estimators/loo_odd_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_odd_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_odd_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_odd_draws" name="k_threshold" />
    <testcase classname="estimators/loo_odd_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_antithetic" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_antithetic" name="relative_eff" />
    <testcase classname="estimators/loo_antithetic" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_antithetic" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_antithetic" name="pointwise p_loo" />
    <testcase classname="estimators/loo_antithetic" name="pointwise looic" />
    <testcase classname="estimators/loo_antithetic" name="pareto_k" />
    <testcase classname="estimators/loo_antithetic" name="n_eff" />
    <testcase classname="estimators/loo_antithetic" name="estimates and SEs" />
    <testcase classname="estimators/loo_antithetic" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_antithetic" name="pointwise p_waic" />
    <testcase classname="estimators/loo_antithetic" name="pointwise waic" />
    <testcase classname="estimators/loo_antithetic" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_antithetic" name="k_threshold" />
    <testcase classname="estimators/loo_antithetic" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_slow_mixing" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_slow_mixing" name="relative_eff" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise p_loo" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise looic" />
    <testcase classname="estimators/loo_slow_mixing" name="pareto_k" />
    <testcase classname="estimators/loo_slow_mixing" name="n_eff" />
    <testcase classname="estimators/loo_slow_mixing" name="estimates and SEs" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise p_waic" />
    <testcase classname="estimators/loo_slow_mixing" name="pointwise waic" />
    <testcase classname="estimators/loo_slow_mixing" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_slow_mixing" name="k_threshold" />
    <testcase classname="estimators/loo_slow_mixing" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_unmixed_chains" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_unmixed_chains" name="relative_eff" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise p_loo" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise looic" />
    <testcase classname="estimators/loo_unmixed_chains" name="pareto_k" />
    <testcase classname="estimators/loo_unmixed_chains" name="n_eff" />
    <testcase classname="estimators/loo_unmixed_chains" name="estimates and SEs" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise p_waic" />
    <testcase classname="estimators/loo_unmixed_chains" name="pointwise waic" />
    <testcase classname="estimators/loo_unmixed_chains" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_unmixed_chains" name="k_threshold" />
    <testcase classname="estimators/loo_unmixed_chains" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_ties" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_ties" name="relative_eff" />
    <testcase classname="estimators/loo_ties" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_ties" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_ties" name="pointwise p_loo" />
    <testcase classname="estimators/loo_ties" name="pointwise looic" />
    <testcase classname="estimators/loo_ties" name="pareto_k" />
    <testcase classname="estimators/loo_ties" name="n_eff" />
    <testcase classname="estimators/loo_ties" name="estimates and SEs" />
    <testcase classname="estimators/loo_ties" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_ties" name="pointwise p_waic" />
    <testcase classname="estimators/loo_ties" name="pointwise waic" />
    <testcase classname="estimators/loo_ties" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_ties" name="k_threshold" />
    <testcase classname="estimators/loo_ties" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_2_draws" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_2_draws" name="relative_eff" />
    <testcase classname="estimators/loo_2_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_2_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_2_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_2_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_2_draws" name="pareto_k" />
    <testcase classname="estimators/loo_2_draws" name="n_eff" />
    <testcase classname="estimators/loo_2_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_2_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_2_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_2_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_2_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_2_draws" name="k_threshold" />
    <testcase classname="estimators/loo_2_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_5_draws" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_5_draws" name="relative_eff" />
    <testcase classname="estimators/loo_5_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_5_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_5_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_5_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_5_draws" name="pareto_k" />
    <testcase classname="estimators/loo_5_draws" name="n_eff" />
    <testcase classname="estimators/loo_5_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_5_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_5_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_5_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_5_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_5_draws" name="k_threshold" />
    <testcase classname="estimators/loo_5_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_11_draws" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_11_draws" name="relative_eff" />
    <testcase classname="estimators/loo_11_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_11_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_11_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_11_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_11_draws" name="pareto_k" />
    <testcase classname="estimators/loo_11_draws" name="n_eff" />
    <testcase classname="estimators/loo_11_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_11_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_11_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_11_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_11_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_11_draws" name="k_threshold" />
    <testcase classname="estimators/loo_11_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_20_draws" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_20_draws" name="relative_eff" />
    <testcase classname="estimators/loo_20_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_20_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_20_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_20_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_20_draws" name="pareto_k" />
    <testcase classname="estimators/loo_20_draws" name="n_eff" />
    <testcase classname="estimators/loo_20_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_20_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_20_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_20_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_20_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_20_draws" name="k_threshold" />
    <testcase classname="estimators/loo_20_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_25_draws" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_25_draws" name="relative_eff" />
    <testcase classname="estimators/loo_25_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_25_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_25_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_25_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_25_draws" name="pareto_k" />
    <testcase classname="estimators/loo_25_draws" name="n_eff" />
    <testcase classname="estimators/loo_25_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_25_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_25_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_25_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_25_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_25_draws" name="k_threshold" />
    <testcase classname="estimators/loo_25_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_30_draws" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_30_draws" name="relative_eff" />
    <testcase classname="estimators/loo_30_draws" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_30_draws" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_30_draws" name="pointwise p_loo" />
    <testcase classname="estimators/loo_30_draws" name="pointwise looic" />
    <testcase classname="estimators/loo_30_draws" name="pareto_k" />
    <testcase classname="estimators/loo_30_draws" name="n_eff" />
    <testcase classname="estimators/loo_30_draws" name="estimates and SEs" />
    <testcase classname="estimators/loo_30_draws" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_30_draws" name="pointwise p_waic" />
    <testcase classname="estimators/loo_30_draws" name="pointwise waic" />
    <testcase classname="estimators/loo_30_draws" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_30_draws" name="k_threshold" />
    <testcase classname="estimators/loo_30_draws" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_alternating" time="0.0" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_alternating" name="relative_eff" />
    <testcase classname="estimators/loo_alternating" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_alternating" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_alternating" name="pointwise p_loo" />
    <testcase classname="estimators/loo_alternating" name="pointwise looic" />
    <testcase classname="estimators/loo_alternating" name="pareto_k" />
    <testcase classname="estimators/loo_alternating" name="n_eff" />
    <testcase classname="estimators/loo_alternating" name="estimates and SEs" />
    <testcase classname="estimators/loo_alternating" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_alternating" name="pointwise p_waic" />
    <testcase classname="estimators/loo_alternating" name="pointwise waic" />
    <testcase classname="estimators/loo_alternating" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_alternating" name="k_threshold" />
    <testcase classname="estimators/loo_alternating" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_tiny_likelihoods" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_tiny_likelihoods" name="relative_eff" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise p_loo" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise looic" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pareto_k" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="n_eff" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="estimates and SEs" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise p_waic" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="pointwise waic" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="k_threshold" />
    <testcase classname="estimators/loo_tiny_likelihoods" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/loo_hard_columns" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="estimators/loo_hard_columns" name="relative_eff" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise elpd_loo" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise p_loo" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise looic" />
    <testcase classname="estimators/loo_hard_columns" name="pareto_k" />
    <testcase classname="estimators/loo_hard_columns" name="n_eff" />
    <testcase classname="estimators/loo_hard_columns" name="estimates and SEs" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise elpd_waic" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise p_waic" />
    <testcase classname="estimators/loo_hard_columns" name="pointwise waic" />
    <testcase classname="estimators/loo_hard_columns" name="WAIC estimates and SEs" />
    <testcase classname="estimators/loo_hard_columns" name="k_threshold" />
    <testcase classname="estimators/loo_hard_columns" name="MCSE of the total" />
  </testsuite>
  <testsuite name="estimators/approximate_posterior" time="0.0" tests="7" failures="0" skipped="0">
    <testcase classname="estimators/approximate_posterior" name="pointwise elpd_loo" />
    <testcase classname="estimators/approximate_posterior" name="pointwise mcse_elpd_loo" />
    <testcase classname="estimators/approximate_posterior" name="pointwise p_loo" />
    <testcase classname="estimators/approximate_posterior" name="pointwise looic" />
    <testcase classname="estimators/approximate_posterior" name="pareto_k" />
    <testcase classname="estimators/approximate_posterior" name="n_eff" />
    <testcase classname="estimators/approximate_posterior" name="estimates and SEs" />
  </testsuite>
  <testsuite name="matching/shifts_unsplit" time="0.07" tests="16" failures="0" skipped="0">
    <testcase classname="matching/shifts_unsplit" name="pointwise elpd_loo" />
    <testcase classname="matching/shifts_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/shifts_unsplit" name="pointwise p_loo" />
    <testcase classname="matching/shifts_unsplit" name="pointwise looic" />
    <testcase classname="matching/shifts_unsplit" name="pareto_k" />
    <testcase classname="matching/shifts_unsplit" name="n_eff" />
    <testcase classname="matching/shifts_unsplit" name="estimates and SEs" />
    <testcase classname="matching/shifts_unsplit" name="r_eff" />
    <testcase classname="matching/shifts_unsplit" name="influence_pareto_k" />
    <testcase classname="matching/shifts_unsplit" name="pareto_k_initial" />
    <testcase classname="matching/shifts_unsplit" name="pareto_kf" />
    <testcase classname="matching/shifts_unsplit" name="log_abs_det" />
    <testcase classname="matching/shifts_unsplit" name="index" />
    <testcase classname="matching/shifts_unsplit" name="stop" />
    <testcase classname="matching/shifts_unsplit" name="split" />
    <testcase classname="matching/shifts_unsplit" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/scaling_unsplit" time="0.02" tests="16" failures="0" skipped="0">
    <testcase classname="matching/scaling_unsplit" name="pointwise elpd_loo" />
    <testcase classname="matching/scaling_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/scaling_unsplit" name="pointwise p_loo" />
    <testcase classname="matching/scaling_unsplit" name="pointwise looic" />
    <testcase classname="matching/scaling_unsplit" name="pareto_k" />
    <testcase classname="matching/scaling_unsplit" name="n_eff" />
    <testcase classname="matching/scaling_unsplit" name="estimates and SEs" />
    <testcase classname="matching/scaling_unsplit" name="r_eff" />
    <testcase classname="matching/scaling_unsplit" name="influence_pareto_k" />
    <testcase classname="matching/scaling_unsplit" name="pareto_k_initial" />
    <testcase classname="matching/scaling_unsplit" name="pareto_kf" />
    <testcase classname="matching/scaling_unsplit" name="log_abs_det" />
    <testcase classname="matching/scaling_unsplit" name="index" />
    <testcase classname="matching/scaling_unsplit" name="stop" />
    <testcase classname="matching/scaling_unsplit" name="split" />
    <testcase classname="matching/scaling_unsplit" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/covariance_unsplit" time="0.01" tests="16" failures="0" skipped="0">
    <testcase classname="matching/covariance_unsplit" name="pointwise elpd_loo" />
    <testcase classname="matching/covariance_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/covariance_unsplit" name="pointwise p_loo" />
    <testcase classname="matching/covariance_unsplit" name="pointwise looic" />
    <testcase classname="matching/covariance_unsplit" name="pareto_k" />
    <testcase classname="matching/covariance_unsplit" name="n_eff" />
    <testcase classname="matching/covariance_unsplit" name="estimates and SEs" />
    <testcase classname="matching/covariance_unsplit" name="r_eff" />
    <testcase classname="matching/covariance_unsplit" name="influence_pareto_k" />
    <testcase classname="matching/covariance_unsplit" name="pareto_k_initial" />
    <testcase classname="matching/covariance_unsplit" name="pareto_kf" />
    <testcase classname="matching/covariance_unsplit" name="log_abs_det" />
    <testcase classname="matching/covariance_unsplit" name="index" />
    <testcase classname="matching/covariance_unsplit" name="stop" />
    <testcase classname="matching/covariance_unsplit" name="split" />
    <testcase classname="matching/covariance_unsplit" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/scaling_after_covariance_unsplit" time="0.02" tests="16" failures="0" skipped="0">
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pointwise elpd_loo" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pointwise p_loo" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pointwise looic" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pareto_k" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="n_eff" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="estimates and SEs" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="r_eff" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="influence_pareto_k" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pareto_k_initial" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="pareto_kf" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="log_abs_det" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="index" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="stop" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="split" />
    <testcase classname="matching/scaling_after_covariance_unsplit" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/shifts_split" time="0.01" tests="17" failures="0" skipped="0">
    <testcase classname="matching/shifts_split" name="pointwise elpd_loo" />
    <testcase classname="matching/shifts_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/shifts_split" name="pointwise p_loo" />
    <testcase classname="matching/shifts_split" name="pointwise looic" />
    <testcase classname="matching/shifts_split" name="pareto_k" />
    <testcase classname="matching/shifts_split" name="n_eff" />
    <testcase classname="matching/shifts_split" name="estimates and SEs" />
    <testcase classname="matching/shifts_split" name="r_eff" />
    <testcase classname="matching/shifts_split" name="influence_pareto_k" />
    <testcase classname="matching/shifts_split" name="pareto_k_initial" />
    <testcase classname="matching/shifts_split" name="pareto_kf" />
    <testcase classname="matching/shifts_split" name="log_abs_det" />
    <testcase classname="matching/shifts_split" name="pareto_k_split" />
    <testcase classname="matching/shifts_split" name="index" />
    <testcase classname="matching/shifts_split" name="stop" />
    <testcase classname="matching/shifts_split" name="split" />
    <testcase classname="matching/shifts_split" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/scaling_split" time="0.03" tests="17" failures="0" skipped="0">
    <testcase classname="matching/scaling_split" name="pointwise elpd_loo" />
    <testcase classname="matching/scaling_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/scaling_split" name="pointwise p_loo" />
    <testcase classname="matching/scaling_split" name="pointwise looic" />
    <testcase classname="matching/scaling_split" name="pareto_k" />
    <testcase classname="matching/scaling_split" name="n_eff" />
    <testcase classname="matching/scaling_split" name="estimates and SEs" />
    <testcase classname="matching/scaling_split" name="r_eff" />
    <testcase classname="matching/scaling_split" name="influence_pareto_k" />
    <testcase classname="matching/scaling_split" name="pareto_k_initial" />
    <testcase classname="matching/scaling_split" name="pareto_kf" />
    <testcase classname="matching/scaling_split" name="log_abs_det" />
    <testcase classname="matching/scaling_split" name="pareto_k_split" />
    <testcase classname="matching/scaling_split" name="index" />
    <testcase classname="matching/scaling_split" name="stop" />
    <testcase classname="matching/scaling_split" name="split" />
    <testcase classname="matching/scaling_split" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/covariance_split" time="0.02" tests="17" failures="0" skipped="0">
    <testcase classname="matching/covariance_split" name="pointwise elpd_loo" />
    <testcase classname="matching/covariance_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/covariance_split" name="pointwise p_loo" />
    <testcase classname="matching/covariance_split" name="pointwise looic" />
    <testcase classname="matching/covariance_split" name="pareto_k" />
    <testcase classname="matching/covariance_split" name="n_eff" />
    <testcase classname="matching/covariance_split" name="estimates and SEs" />
    <testcase classname="matching/covariance_split" name="r_eff" />
    <testcase classname="matching/covariance_split" name="influence_pareto_k" />
    <testcase classname="matching/covariance_split" name="pareto_k_initial" />
    <testcase classname="matching/covariance_split" name="pareto_kf" />
    <testcase classname="matching/covariance_split" name="log_abs_det" />
    <testcase classname="matching/covariance_split" name="pareto_k_split" />
    <testcase classname="matching/covariance_split" name="index" />
    <testcase classname="matching/covariance_split" name="stop" />
    <testcase classname="matching/covariance_split" name="split" />
    <testcase classname="matching/covariance_split" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="matching/scaling_after_covariance_split" time="0.03" tests="17" failures="0" skipped="0">
    <testcase classname="matching/scaling_after_covariance_split" name="pointwise elpd_loo" />
    <testcase classname="matching/scaling_after_covariance_split" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching/scaling_after_covariance_split" name="pointwise p_loo" />
    <testcase classname="matching/scaling_after_covariance_split" name="pointwise looic" />
    <testcase classname="matching/scaling_after_covariance_split" name="pareto_k" />
    <testcase classname="matching/scaling_after_covariance_split" name="n_eff" />
    <testcase classname="matching/scaling_after_covariance_split" name="estimates and SEs" />
    <testcase classname="matching/scaling_after_covariance_split" name="r_eff" />
    <testcase classname="matching/scaling_after_covariance_split" name="influence_pareto_k" />
    <testcase classname="matching/scaling_after_covariance_split" name="pareto_k_initial" />
    <testcase classname="matching/scaling_after_covariance_split" name="pareto_kf" />
    <testcase classname="matching/scaling_after_covariance_split" name="log_abs_det" />
    <testcase classname="matching/scaling_after_covariance_split" name="pareto_k_split" />
    <testcase classname="matching/scaling_after_covariance_split" name="index" />
    <testcase classname="matching/scaling_after_covariance_split" name="stop" />
    <testcase classname="matching/scaling_after_covariance_split" name="split" />
    <testcase classname="matching/scaling_after_covariance_split" name="accepted steps, ours and mpmath's" />
  </testsuite>
  <testsuite name="options/default" time="0.05" tests="23" failures="0" skipped="0">
    <testcase classname="options/default" name="pointwise elpd_loo" />
    <testcase classname="options/default" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/default" name="pointwise p_loo" />
    <testcase classname="options/default" name="pointwise looic" />
    <testcase classname="options/default" name="pareto_k" />
    <testcase classname="options/default" name="n_eff" />
    <testcase classname="options/default" name="estimates and SEs" />
    <testcase classname="options/default" name="r_eff" />
    <testcase classname="options/default" name="influence_pareto_k" />
    <testcase classname="options/default" name="k_threshold" />
    <testcase classname="options/default" name="MCSE of the total" />
    <testcase classname="options/default" name="reliable" />
    <testcase classname="options/default" name="n_unreliable" />
    <testcase classname="options/default" name="count in the warning" />
    <testcase classname="options/default" name="method" />
    <testcase classname="options/default" name="raised warning" />
    <testcase classname="options/default" name="has an approximation" />
    <testcase classname="options/default" name="pointwise elpd_waic" />
    <testcase classname="options/default" name="pointwise p_waic" />
    <testcase classname="options/default" name="pointwise waic" />
    <testcase classname="options/default" name="WAIC estimates and SEs" />
    <testcase classname="options/default" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/default" name="WAIC raised warning" />
  </testsuite>
  <testsuite name="options/r_eff_scalar" time="0.02" tests="17" failures="0" skipped="0">
    <testcase classname="options/r_eff_scalar" name="pointwise elpd_loo" />
    <testcase classname="options/r_eff_scalar" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/r_eff_scalar" name="pointwise p_loo" />
    <testcase classname="options/r_eff_scalar" name="pointwise looic" />
    <testcase classname="options/r_eff_scalar" name="pareto_k" />
    <testcase classname="options/r_eff_scalar" name="n_eff" />
    <testcase classname="options/r_eff_scalar" name="estimates and SEs" />
    <testcase classname="options/r_eff_scalar" name="r_eff" />
    <testcase classname="options/r_eff_scalar" name="influence_pareto_k" />
    <testcase classname="options/r_eff_scalar" name="k_threshold" />
    <testcase classname="options/r_eff_scalar" name="MCSE of the total" />
    <testcase classname="options/r_eff_scalar" name="reliable" />
    <testcase classname="options/r_eff_scalar" name="n_unreliable" />
    <testcase classname="options/r_eff_scalar" name="count in the warning" />
    <testcase classname="options/r_eff_scalar" name="method" />
    <testcase classname="options/r_eff_scalar" name="raised warning" />
    <testcase classname="options/r_eff_scalar" name="has an approximation" />
  </testsuite>
  <testsuite name="options/r_eff_array" time="0.02" tests="17" failures="0" skipped="0">
    <testcase classname="options/r_eff_array" name="pointwise elpd_loo" />
    <testcase classname="options/r_eff_array" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/r_eff_array" name="pointwise p_loo" />
    <testcase classname="options/r_eff_array" name="pointwise looic" />
    <testcase classname="options/r_eff_array" name="pareto_k" />
    <testcase classname="options/r_eff_array" name="n_eff" />
    <testcase classname="options/r_eff_array" name="estimates and SEs" />
    <testcase classname="options/r_eff_array" name="r_eff" />
    <testcase classname="options/r_eff_array" name="influence_pareto_k" />
    <testcase classname="options/r_eff_array" name="k_threshold" />
    <testcase classname="options/r_eff_array" name="MCSE of the total" />
    <testcase classname="options/r_eff_array" name="reliable" />
    <testcase classname="options/r_eff_array" name="n_unreliable" />
    <testcase classname="options/r_eff_array" name="count in the warning" />
    <testcase classname="options/r_eff_array" name="method" />
    <testcase classname="options/r_eff_array" name="raised warning" />
    <testcase classname="options/r_eff_array" name="has an approximation" />
  </testsuite>
  <testsuite name="options/k_threshold" time="0.02" tests="17" failures="0" skipped="0">
    <testcase classname="options/k_threshold" name="pointwise elpd_loo" />
    <testcase classname="options/k_threshold" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/k_threshold" name="pointwise p_loo" />
    <testcase classname="options/k_threshold" name="pointwise looic" />
    <testcase classname="options/k_threshold" name="pareto_k" />
    <testcase classname="options/k_threshold" name="n_eff" />
    <testcase classname="options/k_threshold" name="estimates and SEs" />
    <testcase classname="options/k_threshold" name="r_eff" />
    <testcase classname="options/k_threshold" name="influence_pareto_k" />
    <testcase classname="options/k_threshold" name="k_threshold" />
    <testcase classname="options/k_threshold" name="MCSE of the total" />
    <testcase classname="options/k_threshold" name="reliable" />
    <testcase classname="options/k_threshold" name="n_unreliable" />
    <testcase classname="options/k_threshold" name="count in the warning" />
    <testcase classname="options/k_threshold" name="method" />
    <testcase classname="options/k_threshold" name="raised warning" />
    <testcase classname="options/k_threshold" name="has an approximation" />
  </testsuite>
  <testsuite name="options/log_jacobian" time="0.02" tests="23" failures="0" skipped="0">
    <testcase classname="options/log_jacobian" name="pointwise elpd_loo" />
    <testcase classname="options/log_jacobian" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/log_jacobian" name="pointwise p_loo" />
    <testcase classname="options/log_jacobian" name="pointwise looic" />
    <testcase classname="options/log_jacobian" name="pareto_k" />
    <testcase classname="options/log_jacobian" name="n_eff" />
    <testcase classname="options/log_jacobian" name="estimates and SEs" />
    <testcase classname="options/log_jacobian" name="r_eff" />
    <testcase classname="options/log_jacobian" name="influence_pareto_k" />
    <testcase classname="options/log_jacobian" name="k_threshold" />
    <testcase classname="options/log_jacobian" name="MCSE of the total" />
    <testcase classname="options/log_jacobian" name="reliable" />
    <testcase classname="options/log_jacobian" name="n_unreliable" />
    <testcase classname="options/log_jacobian" name="count in the warning" />
    <testcase classname="options/log_jacobian" name="method" />
    <testcase classname="options/log_jacobian" name="raised warning" />
    <testcase classname="options/log_jacobian" name="has an approximation" />
    <testcase classname="options/log_jacobian" name="pointwise elpd_waic" />
    <testcase classname="options/log_jacobian" name="pointwise p_waic" />
    <testcase classname="options/log_jacobian" name="pointwise waic" />
    <testcase classname="options/log_jacobian" name="WAIC estimates and SEs" />
    <testcase classname="options/log_jacobian" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/log_jacobian" name="WAIC raised warning" />
  </testsuite>
  <testsuite name="options/groups" time="0.02" tests="24" failures="0" skipped="0">
    <testcase classname="options/groups" name="pointwise elpd_loo" />
    <testcase classname="options/groups" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/groups" name="pointwise p_loo" />
    <testcase classname="options/groups" name="pointwise looic" />
    <testcase classname="options/groups" name="pareto_k" />
    <testcase classname="options/groups" name="n_eff" />
    <testcase classname="options/groups" name="estimates and SEs" />
    <testcase classname="options/groups" name="r_eff" />
    <testcase classname="options/groups" name="influence_pareto_k" />
    <testcase classname="options/groups" name="k_threshold" />
    <testcase classname="options/groups" name="MCSE of the total" />
    <testcase classname="options/groups" name="reliable" />
    <testcase classname="options/groups" name="n_unreliable" />
    <testcase classname="options/groups" name="count in the warning" />
    <testcase classname="options/groups" name="method" />
    <testcase classname="options/groups" name="raised warning" />
    <testcase classname="options/groups" name="has an approximation" />
    <testcase classname="options/groups" name="pointwise elpd_waic" />
    <testcase classname="options/groups" name="pointwise p_waic" />
    <testcase classname="options/groups" name="pointwise waic" />
    <testcase classname="options/groups" name="WAIC estimates and SEs" />
    <testcase classname="options/groups" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/groups" name="WAIC raised warning" />
    <testcase classname="options/groups" name="group labels" />
  </testsuite>
  <testsuite name="options/groups_log_jacobian" time="0.02" tests="24" failures="0" skipped="0">
    <testcase classname="options/groups_log_jacobian" name="pointwise elpd_loo" />
    <testcase classname="options/groups_log_jacobian" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/groups_log_jacobian" name="pointwise p_loo" />
    <testcase classname="options/groups_log_jacobian" name="pointwise looic" />
    <testcase classname="options/groups_log_jacobian" name="pareto_k" />
    <testcase classname="options/groups_log_jacobian" name="n_eff" />
    <testcase classname="options/groups_log_jacobian" name="estimates and SEs" />
    <testcase classname="options/groups_log_jacobian" name="r_eff" />
    <testcase classname="options/groups_log_jacobian" name="influence_pareto_k" />
    <testcase classname="options/groups_log_jacobian" name="k_threshold" />
    <testcase classname="options/groups_log_jacobian" name="MCSE of the total" />
    <testcase classname="options/groups_log_jacobian" name="reliable" />
    <testcase classname="options/groups_log_jacobian" name="n_unreliable" />
    <testcase classname="options/groups_log_jacobian" name="count in the warning" />
    <testcase classname="options/groups_log_jacobian" name="method" />
    <testcase classname="options/groups_log_jacobian" name="raised warning" />
    <testcase classname="options/groups_log_jacobian" name="has an approximation" />
    <testcase classname="options/groups_log_jacobian" name="pointwise elpd_waic" />
    <testcase classname="options/groups_log_jacobian" name="pointwise p_waic" />
    <testcase classname="options/groups_log_jacobian" name="pointwise waic" />
    <testcase classname="options/groups_log_jacobian" name="WAIC estimates and SEs" />
    <testcase classname="options/groups_log_jacobian" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/groups_log_jacobian" name="WAIC raised warning" />
    <testcase classname="options/groups_log_jacobian" name="group labels" />
  </testsuite>
  <testsuite name="options/drop_missing" time="0.02" tests="23" failures="0" skipped="0">
    <testcase classname="options/drop_missing" name="pointwise elpd_loo" />
    <testcase classname="options/drop_missing" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/drop_missing" name="pointwise p_loo" />
    <testcase classname="options/drop_missing" name="pointwise looic" />
    <testcase classname="options/drop_missing" name="pareto_k" />
    <testcase classname="options/drop_missing" name="n_eff" />
    <testcase classname="options/drop_missing" name="estimates and SEs" />
    <testcase classname="options/drop_missing" name="r_eff" />
    <testcase classname="options/drop_missing" name="influence_pareto_k" />
    <testcase classname="options/drop_missing" name="k_threshold" />
    <testcase classname="options/drop_missing" name="MCSE of the total" />
    <testcase classname="options/drop_missing" name="reliable" />
    <testcase classname="options/drop_missing" name="n_unreliable" />
    <testcase classname="options/drop_missing" name="count in the warning" />
    <testcase classname="options/drop_missing" name="method" />
    <testcase classname="options/drop_missing" name="raised warning" />
    <testcase classname="options/drop_missing" name="has an approximation" />
    <testcase classname="options/drop_missing" name="pointwise elpd_waic" />
    <testcase classname="options/drop_missing" name="pointwise p_waic" />
    <testcase classname="options/drop_missing" name="pointwise waic" />
    <testcase classname="options/drop_missing" name="WAIC estimates and SEs" />
    <testcase classname="options/drop_missing" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/drop_missing" name="WAIC raised warning" />
  </testsuite>
  <testsuite name="options/var_name" time="0.06" tests="23" failures="0" skipped="0">
    <testcase classname="options/var_name" name="pointwise elpd_loo" />
    <testcase classname="options/var_name" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/var_name" name="pointwise p_loo" />
    <testcase classname="options/var_name" name="pointwise looic" />
    <testcase classname="options/var_name" name="pareto_k" />
    <testcase classname="options/var_name" name="n_eff" />
    <testcase classname="options/var_name" name="estimates and SEs" />
    <testcase classname="options/var_name" name="r_eff" />
    <testcase classname="options/var_name" name="influence_pareto_k" />
    <testcase classname="options/var_name" name="k_threshold" />
    <testcase classname="options/var_name" name="MCSE of the total" />
    <testcase classname="options/var_name" name="reliable" />
    <testcase classname="options/var_name" name="n_unreliable" />
    <testcase classname="options/var_name" name="count in the warning" />
    <testcase classname="options/var_name" name="method" />
    <testcase classname="options/var_name" name="raised warning" />
    <testcase classname="options/var_name" name="has an approximation" />
    <testcase classname="options/var_name" name="pointwise elpd_waic" />
    <testcase classname="options/var_name" name="pointwise p_waic" />
    <testcase classname="options/var_name" name="pointwise waic" />
    <testcase classname="options/var_name" name="WAIC estimates and SEs" />
    <testcase classname="options/var_name" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/var_name" name="WAIC raised warning" />
  </testsuite>
  <testsuite name="options/combine_sum" time="0.09" tests="23" failures="0" skipped="0">
    <testcase classname="options/combine_sum" name="pointwise elpd_loo" />
    <testcase classname="options/combine_sum" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/combine_sum" name="pointwise p_loo" />
    <testcase classname="options/combine_sum" name="pointwise looic" />
    <testcase classname="options/combine_sum" name="pareto_k" />
    <testcase classname="options/combine_sum" name="n_eff" />
    <testcase classname="options/combine_sum" name="estimates and SEs" />
    <testcase classname="options/combine_sum" name="r_eff" />
    <testcase classname="options/combine_sum" name="influence_pareto_k" />
    <testcase classname="options/combine_sum" name="k_threshold" />
    <testcase classname="options/combine_sum" name="MCSE of the total" />
    <testcase classname="options/combine_sum" name="reliable" />
    <testcase classname="options/combine_sum" name="n_unreliable" />
    <testcase classname="options/combine_sum" name="count in the warning" />
    <testcase classname="options/combine_sum" name="method" />
    <testcase classname="options/combine_sum" name="raised warning" />
    <testcase classname="options/combine_sum" name="has an approximation" />
    <testcase classname="options/combine_sum" name="pointwise elpd_waic" />
    <testcase classname="options/combine_sum" name="pointwise p_waic" />
    <testcase classname="options/combine_sum" name="pointwise waic" />
    <testcase classname="options/combine_sum" name="WAIC estimates and SEs" />
    <testcase classname="options/combine_sum" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/combine_sum" name="WAIC raised warning" />
  </testsuite>
  <testsuite name="options/combine_concatenate" time="0.08" tests="23" failures="0" skipped="0">
    <testcase classname="options/combine_concatenate" name="pointwise elpd_loo" />
    <testcase classname="options/combine_concatenate" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/combine_concatenate" name="pointwise p_loo" />
    <testcase classname="options/combine_concatenate" name="pointwise looic" />
    <testcase classname="options/combine_concatenate" name="pareto_k" />
    <testcase classname="options/combine_concatenate" name="n_eff" />
    <testcase classname="options/combine_concatenate" name="estimates and SEs" />
    <testcase classname="options/combine_concatenate" name="r_eff" />
    <testcase classname="options/combine_concatenate" name="influence_pareto_k" />
    <testcase classname="options/combine_concatenate" name="k_threshold" />
    <testcase classname="options/combine_concatenate" name="MCSE of the total" />
    <testcase classname="options/combine_concatenate" name="reliable" />
    <testcase classname="options/combine_concatenate" name="n_unreliable" />
    <testcase classname="options/combine_concatenate" name="count in the warning" />
    <testcase classname="options/combine_concatenate" name="method" />
    <testcase classname="options/combine_concatenate" name="raised warning" />
    <testcase classname="options/combine_concatenate" name="has an approximation" />
    <testcase classname="options/combine_concatenate" name="pointwise elpd_waic" />
    <testcase classname="options/combine_concatenate" name="pointwise p_waic" />
    <testcase classname="options/combine_concatenate" name="pointwise waic" />
    <testcase classname="options/combine_concatenate" name="WAIC estimates and SEs" />
    <testcase classname="options/combine_concatenate" name="WAIC n_unreliable and count in the warning" />
    <testcase classname="options/combine_concatenate" name="WAIC raised warning" />
  </testsuite>
  <testsuite name="options/approximation" time="0.02" tests="17" failures="0" skipped="0">
    <testcase classname="options/approximation" name="pointwise elpd_loo" />
    <testcase classname="options/approximation" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/approximation" name="pointwise p_loo" />
    <testcase classname="options/approximation" name="pointwise looic" />
    <testcase classname="options/approximation" name="pareto_k" />
    <testcase classname="options/approximation" name="n_eff" />
    <testcase classname="options/approximation" name="estimates and SEs" />
    <testcase classname="options/approximation" name="r_eff" />
    <testcase classname="options/approximation" name="influence_pareto_k" />
    <testcase classname="options/approximation" name="k_threshold" />
    <testcase classname="options/approximation" name="MCSE of the total" />
    <testcase classname="options/approximation" name="reliable" />
    <testcase classname="options/approximation" name="n_unreliable" />
    <testcase classname="options/approximation" name="count in the warning" />
    <testcase classname="options/approximation" name="method" />
    <testcase classname="options/approximation" name="raised warning" />
    <testcase classname="options/approximation" name="has an approximation" />
  </testsuite>
  <testsuite name="options/fields" time="0.01" tests="13" failures="0" skipped="0">
    <testcase classname="options/fields" name="LOO totals" />
    <testcase classname="options/fields" name="mcse_elpd_loo" />
    <testcase classname="options/fields" name="k_threshold" />
    <testcase classname="options/fields" name="WAIC totals" />
    <testcase classname="options/fields" name="LOO estimates" />
    <testcase classname="options/fields" name="LOO shapes" />
    <testcase classname="options/fields" name="LOO n_draws" />
    <testcase classname="options/fields" name="WAIC estimates" />
    <testcase classname="options/fields" name="WAIC shapes" />
    <testcase classname="options/fields" name="WAIC n_draws" />
    <testcase classname="options/fields" name="moment_match is None" />
    <testcase classname="options/fields" name="method with a constant column" />
    <testcase classname="options/fields" name="reliable with a constant column" />
  </testsuite>
  <testsuite name="options/axes" time="0.02" tests="21" failures="0" skipped="0">
    <testcase classname="options/axes" name="pointwise elpd_loo" />
    <testcase classname="options/axes" name="pointwise mcse_elpd_loo" />
    <testcase classname="options/axes" name="pointwise p_loo" />
    <testcase classname="options/axes" name="pointwise looic" />
    <testcase classname="options/axes" name="pareto_k" />
    <testcase classname="options/axes" name="n_eff" />
    <testcase classname="options/axes" name="estimates and SEs" />
    <testcase classname="options/axes" name="pointwise elpd_waic" />
    <testcase classname="options/axes" name="pointwise p_waic" />
    <testcase classname="options/axes" name="pointwise waic" />
    <testcase classname="options/axes" name="WAIC estimates and SEs" />
    <testcase classname="options/axes" name="relative_eff" />
    <testcase classname="options/axes" name="elpd from the weights of psis" />
    <testcase classname="options/axes" name="pareto_k of psis" />
    <testcase classname="options/axes" name="transposed pointwise elpd_loo" />
    <testcase classname="options/axes" name="transposed pointwise mcse_elpd_loo" />
    <testcase classname="options/axes" name="transposed pointwise p_loo" />
    <testcase classname="options/axes" name="transposed pointwise looic" />
    <testcase classname="options/axes" name="transposed pareto_k" />
    <testcase classname="options/axes" name="transposed n_eff" />
    <testcase classname="options/axes" name="transposed estimates and SEs" />
  </testsuite>
  <testsuite name="options/blocks" time="0.23" tests="4" failures="0" skipped="0">
    <testcase classname="options/blocks" name="elpd_loo, workers=1" />
    <testcase classname="options/blocks" name="elpd_waic, workers=1" />
    <testcase classname="options/blocks" name="elpd_loo, workers=3" />
    <testcase classname="options/blocks" name="elpd_waic, workers=3" />
  </testsuite>
  <testsuite name="matching_options/two_observations" time="0.09" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/two_observations" name="pointwise elpd_loo" />
    <testcase classname="matching_options/two_observations" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/two_observations" name="pointwise p_loo" />
    <testcase classname="matching_options/two_observations" name="pointwise looic" />
    <testcase classname="matching_options/two_observations" name="pareto_k" />
    <testcase classname="matching_options/two_observations" name="n_eff" />
    <testcase classname="matching_options/two_observations" name="estimates and SEs" />
    <testcase classname="matching_options/two_observations" name="r_eff" />
    <testcase classname="matching_options/two_observations" name="influence_pareto_k" />
    <testcase classname="matching_options/two_observations" name="k_threshold" />
    <testcase classname="matching_options/two_observations" name="MCSE of the total" />
    <testcase classname="matching_options/two_observations" name="pareto_k_initial" />
    <testcase classname="matching_options/two_observations" name="pareto_kf" />
    <testcase classname="matching_options/two_observations" name="log_abs_det" />
    <testcase classname="matching_options/two_observations" name="pareto_k_split" />
    <testcase classname="matching_options/two_observations" name="index" />
    <testcase classname="matching_options/two_observations" name="stop" />
    <testcase classname="matching_options/two_observations" name="split" />
    <testcase classname="matching_options/two_observations" name="steps" />
    <testcase classname="matching_options/two_observations" name="has_message" />
    <testcase classname="matching_options/two_observations" name="fallback_count" />
    <testcase classname="matching_options/two_observations" name="declared stop and steps" />
    <testcase classname="matching_options/two_observations" name="has pareto_k_split" />
    <testcase classname="matching_options/two_observations" name="record pareto_k" />
    <testcase classname="matching_options/two_observations" name="record labels" />
    <testcase classname="matching_options/two_observations" name="method" />
    <testcase classname="matching_options/two_observations" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/two_observations" name="count in the warning: split failed" />
    <testcase classname="matching_options/two_observations" name="count in the warning: max_iters" />
    <testcase classname="matching_options/two_observations" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/unsplit_high_pareto_kf" time="0.02" tests="29" failures="0" skipped="0">
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pointwise elpd_loo" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pointwise p_loo" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pointwise looic" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pareto_k" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="n_eff" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="estimates and SEs" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="r_eff" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="influence_pareto_k" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="k_threshold" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="MCSE of the total" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pareto_k_initial" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="pareto_kf" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="log_abs_det" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="index" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="stop" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="split" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="steps" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="has_message" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="fallback_count" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="declared stop and steps" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="has pareto_k_split" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="record pareto_k" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="record labels" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="method" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="count in the warning: split failed" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="count in the warning: max_iters" />
    <testcase classname="matching_options/unsplit_high_pareto_kf" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/unsplit_low_pareto_kf" time="0.02" tests="29" failures="0" skipped="0">
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pointwise elpd_loo" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pointwise p_loo" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pointwise looic" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pareto_k" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="n_eff" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="estimates and SEs" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="r_eff" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="influence_pareto_k" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="k_threshold" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="MCSE of the total" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pareto_k_initial" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="pareto_kf" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="log_abs_det" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="index" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="stop" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="split" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="steps" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="has_message" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="fallback_count" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="declared stop and steps" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="has pareto_k_split" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="record pareto_k" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="record labels" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="method" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="count in the warning: split failed" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="count in the warning: max_iters" />
    <testcase classname="matching_options/unsplit_low_pareto_kf" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/covariance" time="0.03" tests="31" failures="0" skipped="0">
    <testcase classname="matching_options/covariance" name="pointwise elpd_loo" />
    <testcase classname="matching_options/covariance" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/covariance" name="pointwise p_loo" />
    <testcase classname="matching_options/covariance" name="pointwise looic" />
    <testcase classname="matching_options/covariance" name="pareto_k" />
    <testcase classname="matching_options/covariance" name="n_eff" />
    <testcase classname="matching_options/covariance" name="estimates and SEs" />
    <testcase classname="matching_options/covariance" name="r_eff" />
    <testcase classname="matching_options/covariance" name="influence_pareto_k" />
    <testcase classname="matching_options/covariance" name="k_threshold" />
    <testcase classname="matching_options/covariance" name="MCSE of the total" />
    <testcase classname="matching_options/covariance" name="pareto_k_initial" />
    <testcase classname="matching_options/covariance" name="pareto_kf" />
    <testcase classname="matching_options/covariance" name="log_abs_det" />
    <testcase classname="matching_options/covariance" name="pareto_k_split" />
    <testcase classname="matching_options/covariance" name="index" />
    <testcase classname="matching_options/covariance" name="stop" />
    <testcase classname="matching_options/covariance" name="split" />
    <testcase classname="matching_options/covariance" name="steps" />
    <testcase classname="matching_options/covariance" name="has_message" />
    <testcase classname="matching_options/covariance" name="fallback_count" />
    <testcase classname="matching_options/covariance" name="declared stop and steps" />
    <testcase classname="matching_options/covariance" name="has pareto_k_split" />
    <testcase classname="matching_options/covariance" name="record pareto_k" />
    <testcase classname="matching_options/covariance" name="record labels" />
    <testcase classname="matching_options/covariance" name="method" />
    <testcase classname="matching_options/covariance" name="reliable" />
    <testcase classname="matching_options/covariance" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/covariance" name="count in the warning: split failed" />
    <testcase classname="matching_options/covariance" name="count in the warning: max_iters" />
    <testcase classname="matching_options/covariance" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/cov_false" time="0.02" tests="31" failures="0" skipped="0">
    <testcase classname="matching_options/cov_false" name="pointwise elpd_loo" />
    <testcase classname="matching_options/cov_false" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/cov_false" name="pointwise p_loo" />
    <testcase classname="matching_options/cov_false" name="pointwise looic" />
    <testcase classname="matching_options/cov_false" name="pareto_k" />
    <testcase classname="matching_options/cov_false" name="n_eff" />
    <testcase classname="matching_options/cov_false" name="estimates and SEs" />
    <testcase classname="matching_options/cov_false" name="r_eff" />
    <testcase classname="matching_options/cov_false" name="influence_pareto_k" />
    <testcase classname="matching_options/cov_false" name="k_threshold" />
    <testcase classname="matching_options/cov_false" name="MCSE of the total" />
    <testcase classname="matching_options/cov_false" name="pareto_k_initial" />
    <testcase classname="matching_options/cov_false" name="pareto_kf" />
    <testcase classname="matching_options/cov_false" name="log_abs_det" />
    <testcase classname="matching_options/cov_false" name="pareto_k_split" />
    <testcase classname="matching_options/cov_false" name="index" />
    <testcase classname="matching_options/cov_false" name="stop" />
    <testcase classname="matching_options/cov_false" name="split" />
    <testcase classname="matching_options/cov_false" name="steps" />
    <testcase classname="matching_options/cov_false" name="has_message" />
    <testcase classname="matching_options/cov_false" name="fallback_count" />
    <testcase classname="matching_options/cov_false" name="declared stop and steps" />
    <testcase classname="matching_options/cov_false" name="has pareto_k_split" />
    <testcase classname="matching_options/cov_false" name="record pareto_k" />
    <testcase classname="matching_options/cov_false" name="record labels" />
    <testcase classname="matching_options/cov_false" name="method" />
    <testcase classname="matching_options/cov_false" name="reliable" />
    <testcase classname="matching_options/cov_false" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/cov_false" name="count in the warning: split failed" />
    <testcase classname="matching_options/cov_false" name="count in the warning: max_iters" />
    <testcase classname="matching_options/cov_false" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/scale_first" time="0.03" tests="31" failures="0" skipped="0">
    <testcase classname="matching_options/scale_first" name="pointwise elpd_loo" />
    <testcase classname="matching_options/scale_first" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/scale_first" name="pointwise p_loo" />
    <testcase classname="matching_options/scale_first" name="pointwise looic" />
    <testcase classname="matching_options/scale_first" name="pareto_k" />
    <testcase classname="matching_options/scale_first" name="n_eff" />
    <testcase classname="matching_options/scale_first" name="estimates and SEs" />
    <testcase classname="matching_options/scale_first" name="r_eff" />
    <testcase classname="matching_options/scale_first" name="influence_pareto_k" />
    <testcase classname="matching_options/scale_first" name="k_threshold" />
    <testcase classname="matching_options/scale_first" name="MCSE of the total" />
    <testcase classname="matching_options/scale_first" name="pareto_k_initial" />
    <testcase classname="matching_options/scale_first" name="pareto_kf" />
    <testcase classname="matching_options/scale_first" name="log_abs_det" />
    <testcase classname="matching_options/scale_first" name="pareto_k_split" />
    <testcase classname="matching_options/scale_first" name="index" />
    <testcase classname="matching_options/scale_first" name="stop" />
    <testcase classname="matching_options/scale_first" name="split" />
    <testcase classname="matching_options/scale_first" name="steps" />
    <testcase classname="matching_options/scale_first" name="has_message" />
    <testcase classname="matching_options/scale_first" name="fallback_count" />
    <testcase classname="matching_options/scale_first" name="declared stop and steps" />
    <testcase classname="matching_options/scale_first" name="has pareto_k_split" />
    <testcase classname="matching_options/scale_first" name="record pareto_k" />
    <testcase classname="matching_options/scale_first" name="record labels" />
    <testcase classname="matching_options/scale_first" name="method" />
    <testcase classname="matching_options/scale_first" name="reliable" />
    <testcase classname="matching_options/scale_first" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/scale_first" name="count in the warning: split failed" />
    <testcase classname="matching_options/scale_first" name="count in the warning: max_iters" />
    <testcase classname="matching_options/scale_first" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/two_covariance_steps" time="0.04" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/two_covariance_steps" name="pointwise elpd_loo" />
    <testcase classname="matching_options/two_covariance_steps" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/two_covariance_steps" name="pointwise p_loo" />
    <testcase classname="matching_options/two_covariance_steps" name="pointwise looic" />
    <testcase classname="matching_options/two_covariance_steps" name="pareto_k" />
    <testcase classname="matching_options/two_covariance_steps" name="n_eff" />
    <testcase classname="matching_options/two_covariance_steps" name="estimates and SEs" />
    <testcase classname="matching_options/two_covariance_steps" name="r_eff" />
    <testcase classname="matching_options/two_covariance_steps" name="influence_pareto_k" />
    <testcase classname="matching_options/two_covariance_steps" name="k_threshold" />
    <testcase classname="matching_options/two_covariance_steps" name="MCSE of the total" />
    <testcase classname="matching_options/two_covariance_steps" name="pareto_k_initial" />
    <testcase classname="matching_options/two_covariance_steps" name="pareto_kf" />
    <testcase classname="matching_options/two_covariance_steps" name="log_abs_det" />
    <testcase classname="matching_options/two_covariance_steps" name="pareto_k_split" />
    <testcase classname="matching_options/two_covariance_steps" name="index" />
    <testcase classname="matching_options/two_covariance_steps" name="stop" />
    <testcase classname="matching_options/two_covariance_steps" name="split" />
    <testcase classname="matching_options/two_covariance_steps" name="steps" />
    <testcase classname="matching_options/two_covariance_steps" name="has_message" />
    <testcase classname="matching_options/two_covariance_steps" name="fallback_count" />
    <testcase classname="matching_options/two_covariance_steps" name="declared stop and steps" />
    <testcase classname="matching_options/two_covariance_steps" name="has pareto_k_split" />
    <testcase classname="matching_options/two_covariance_steps" name="record pareto_k" />
    <testcase classname="matching_options/two_covariance_steps" name="record labels" />
    <testcase classname="matching_options/two_covariance_steps" name="method" />
    <testcase classname="matching_options/two_covariance_steps" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/two_covariance_steps" name="count in the warning: split failed" />
    <testcase classname="matching_options/two_covariance_steps" name="count in the warning: max_iters" />
    <testcase classname="matching_options/two_covariance_steps" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/max_iters_0" time="0.02" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/max_iters_0" name="pointwise elpd_loo" />
    <testcase classname="matching_options/max_iters_0" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/max_iters_0" name="pointwise p_loo" />
    <testcase classname="matching_options/max_iters_0" name="pointwise looic" />
    <testcase classname="matching_options/max_iters_0" name="pareto_k" />
    <testcase classname="matching_options/max_iters_0" name="n_eff" />
    <testcase classname="matching_options/max_iters_0" name="estimates and SEs" />
    <testcase classname="matching_options/max_iters_0" name="r_eff" />
    <testcase classname="matching_options/max_iters_0" name="influence_pareto_k" />
    <testcase classname="matching_options/max_iters_0" name="k_threshold" />
    <testcase classname="matching_options/max_iters_0" name="MCSE of the total" />
    <testcase classname="matching_options/max_iters_0" name="pareto_k_initial" />
    <testcase classname="matching_options/max_iters_0" name="pareto_kf" />
    <testcase classname="matching_options/max_iters_0" name="log_abs_det" />
    <testcase classname="matching_options/max_iters_0" name="index" />
    <testcase classname="matching_options/max_iters_0" name="stop" />
    <testcase classname="matching_options/max_iters_0" name="split" />
    <testcase classname="matching_options/max_iters_0" name="steps" />
    <testcase classname="matching_options/max_iters_0" name="has_message" />
    <testcase classname="matching_options/max_iters_0" name="fallback_count" />
    <testcase classname="matching_options/max_iters_0" name="declared stop and steps" />
    <testcase classname="matching_options/max_iters_0" name="has pareto_k_split" />
    <testcase classname="matching_options/max_iters_0" name="record pareto_k" />
    <testcase classname="matching_options/max_iters_0" name="record labels" />
    <testcase classname="matching_options/max_iters_0" name="method" />
    <testcase classname="matching_options/max_iters_0" name="reliable" />
    <testcase classname="matching_options/max_iters_0" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/max_iters_0" name="count in the warning: split failed" />
    <testcase classname="matching_options/max_iters_0" name="count in the warning: max_iters" />
    <testcase classname="matching_options/max_iters_0" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/max_iters_1" time="0.02" tests="31" failures="0" skipped="0">
    <testcase classname="matching_options/max_iters_1" name="pointwise elpd_loo" />
    <testcase classname="matching_options/max_iters_1" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/max_iters_1" name="pointwise p_loo" />
    <testcase classname="matching_options/max_iters_1" name="pointwise looic" />
    <testcase classname="matching_options/max_iters_1" name="pareto_k" />
    <testcase classname="matching_options/max_iters_1" name="n_eff" />
    <testcase classname="matching_options/max_iters_1" name="estimates and SEs" />
    <testcase classname="matching_options/max_iters_1" name="r_eff" />
    <testcase classname="matching_options/max_iters_1" name="influence_pareto_k" />
    <testcase classname="matching_options/max_iters_1" name="k_threshold" />
    <testcase classname="matching_options/max_iters_1" name="MCSE of the total" />
    <testcase classname="matching_options/max_iters_1" name="pareto_k_initial" />
    <testcase classname="matching_options/max_iters_1" name="pareto_kf" />
    <testcase classname="matching_options/max_iters_1" name="log_abs_det" />
    <testcase classname="matching_options/max_iters_1" name="pareto_k_split" />
    <testcase classname="matching_options/max_iters_1" name="index" />
    <testcase classname="matching_options/max_iters_1" name="stop" />
    <testcase classname="matching_options/max_iters_1" name="split" />
    <testcase classname="matching_options/max_iters_1" name="steps" />
    <testcase classname="matching_options/max_iters_1" name="has_message" />
    <testcase classname="matching_options/max_iters_1" name="fallback_count" />
    <testcase classname="matching_options/max_iters_1" name="declared stop and steps" />
    <testcase classname="matching_options/max_iters_1" name="has pareto_k_split" />
    <testcase classname="matching_options/max_iters_1" name="record pareto_k" />
    <testcase classname="matching_options/max_iters_1" name="record labels" />
    <testcase classname="matching_options/max_iters_1" name="method" />
    <testcase classname="matching_options/max_iters_1" name="reliable" />
    <testcase classname="matching_options/max_iters_1" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/max_iters_1" name="count in the warning: split failed" />
    <testcase classname="matching_options/max_iters_1" name="count in the warning: max_iters" />
    <testcase classname="matching_options/max_iters_1" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/max_iters_2" time="0.01" tests="31" failures="0" skipped="0">
    <testcase classname="matching_options/max_iters_2" name="pointwise elpd_loo" />
    <testcase classname="matching_options/max_iters_2" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/max_iters_2" name="pointwise p_loo" />
    <testcase classname="matching_options/max_iters_2" name="pointwise looic" />
    <testcase classname="matching_options/max_iters_2" name="pareto_k" />
    <testcase classname="matching_options/max_iters_2" name="n_eff" />
    <testcase classname="matching_options/max_iters_2" name="estimates and SEs" />
    <testcase classname="matching_options/max_iters_2" name="r_eff" />
    <testcase classname="matching_options/max_iters_2" name="influence_pareto_k" />
    <testcase classname="matching_options/max_iters_2" name="k_threshold" />
    <testcase classname="matching_options/max_iters_2" name="MCSE of the total" />
    <testcase classname="matching_options/max_iters_2" name="pareto_k_initial" />
    <testcase classname="matching_options/max_iters_2" name="pareto_kf" />
    <testcase classname="matching_options/max_iters_2" name="log_abs_det" />
    <testcase classname="matching_options/max_iters_2" name="pareto_k_split" />
    <testcase classname="matching_options/max_iters_2" name="index" />
    <testcase classname="matching_options/max_iters_2" name="stop" />
    <testcase classname="matching_options/max_iters_2" name="split" />
    <testcase classname="matching_options/max_iters_2" name="steps" />
    <testcase classname="matching_options/max_iters_2" name="has_message" />
    <testcase classname="matching_options/max_iters_2" name="fallback_count" />
    <testcase classname="matching_options/max_iters_2" name="declared stop and steps" />
    <testcase classname="matching_options/max_iters_2" name="has pareto_k_split" />
    <testcase classname="matching_options/max_iters_2" name="record pareto_k" />
    <testcase classname="matching_options/max_iters_2" name="record labels" />
    <testcase classname="matching_options/max_iters_2" name="method" />
    <testcase classname="matching_options/max_iters_2" name="reliable" />
    <testcase classname="matching_options/max_iters_2" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/max_iters_2" name="count in the warning: split failed" />
    <testcase classname="matching_options/max_iters_2" name="count in the warning: max_iters" />
    <testcase classname="matching_options/max_iters_2" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/k_threshold" time="0.01" tests="31" failures="0" skipped="0">
    <testcase classname="matching_options/k_threshold" name="pointwise elpd_loo" />
    <testcase classname="matching_options/k_threshold" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/k_threshold" name="pointwise p_loo" />
    <testcase classname="matching_options/k_threshold" name="pointwise looic" />
    <testcase classname="matching_options/k_threshold" name="pareto_k" />
    <testcase classname="matching_options/k_threshold" name="n_eff" />
    <testcase classname="matching_options/k_threshold" name="estimates and SEs" />
    <testcase classname="matching_options/k_threshold" name="r_eff" />
    <testcase classname="matching_options/k_threshold" name="influence_pareto_k" />
    <testcase classname="matching_options/k_threshold" name="k_threshold" />
    <testcase classname="matching_options/k_threshold" name="MCSE of the total" />
    <testcase classname="matching_options/k_threshold" name="pareto_k_initial" />
    <testcase classname="matching_options/k_threshold" name="pareto_kf" />
    <testcase classname="matching_options/k_threshold" name="log_abs_det" />
    <testcase classname="matching_options/k_threshold" name="pareto_k_split" />
    <testcase classname="matching_options/k_threshold" name="index" />
    <testcase classname="matching_options/k_threshold" name="stop" />
    <testcase classname="matching_options/k_threshold" name="split" />
    <testcase classname="matching_options/k_threshold" name="steps" />
    <testcase classname="matching_options/k_threshold" name="has_message" />
    <testcase classname="matching_options/k_threshold" name="fallback_count" />
    <testcase classname="matching_options/k_threshold" name="declared stop and steps" />
    <testcase classname="matching_options/k_threshold" name="has pareto_k_split" />
    <testcase classname="matching_options/k_threshold" name="record pareto_k" />
    <testcase classname="matching_options/k_threshold" name="record labels" />
    <testcase classname="matching_options/k_threshold" name="method" />
    <testcase classname="matching_options/k_threshold" name="reliable" />
    <testcase classname="matching_options/k_threshold" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/k_threshold" name="count in the warning: split failed" />
    <testcase classname="matching_options/k_threshold" name="count in the warning: max_iters" />
    <testcase classname="matching_options/k_threshold" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/r_eff" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/r_eff" name="pointwise elpd_loo" />
    <testcase classname="matching_options/r_eff" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/r_eff" name="pointwise p_loo" />
    <testcase classname="matching_options/r_eff" name="pointwise looic" />
    <testcase classname="matching_options/r_eff" name="pareto_k" />
    <testcase classname="matching_options/r_eff" name="n_eff" />
    <testcase classname="matching_options/r_eff" name="estimates and SEs" />
    <testcase classname="matching_options/r_eff" name="r_eff" />
    <testcase classname="matching_options/r_eff" name="influence_pareto_k" />
    <testcase classname="matching_options/r_eff" name="k_threshold" />
    <testcase classname="matching_options/r_eff" name="MCSE of the total" />
    <testcase classname="matching_options/r_eff" name="pareto_k_initial" />
    <testcase classname="matching_options/r_eff" name="pareto_kf" />
    <testcase classname="matching_options/r_eff" name="log_abs_det" />
    <testcase classname="matching_options/r_eff" name="pareto_k_split" />
    <testcase classname="matching_options/r_eff" name="index" />
    <testcase classname="matching_options/r_eff" name="stop" />
    <testcase classname="matching_options/r_eff" name="split" />
    <testcase classname="matching_options/r_eff" name="steps" />
    <testcase classname="matching_options/r_eff" name="has_message" />
    <testcase classname="matching_options/r_eff" name="fallback_count" />
    <testcase classname="matching_options/r_eff" name="declared stop and steps" />
    <testcase classname="matching_options/r_eff" name="has pareto_k_split" />
    <testcase classname="matching_options/r_eff" name="record pareto_k" />
    <testcase classname="matching_options/r_eff" name="record labels" />
    <testcase classname="matching_options/r_eff" name="method" />
    <testcase classname="matching_options/r_eff" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/r_eff" name="count in the warning: split failed" />
    <testcase classname="matching_options/r_eff" name="count in the warning: max_iters" />
    <testcase classname="matching_options/r_eff" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/30_draws_3_parameters" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/30_draws_3_parameters" name="pointwise elpd_loo" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pointwise p_loo" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pointwise looic" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pareto_k" />
    <testcase classname="matching_options/30_draws_3_parameters" name="n_eff" />
    <testcase classname="matching_options/30_draws_3_parameters" name="estimates and SEs" />
    <testcase classname="matching_options/30_draws_3_parameters" name="r_eff" />
    <testcase classname="matching_options/30_draws_3_parameters" name="influence_pareto_k" />
    <testcase classname="matching_options/30_draws_3_parameters" name="k_threshold" />
    <testcase classname="matching_options/30_draws_3_parameters" name="MCSE of the total" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pareto_k_initial" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pareto_kf" />
    <testcase classname="matching_options/30_draws_3_parameters" name="log_abs_det" />
    <testcase classname="matching_options/30_draws_3_parameters" name="pareto_k_split" />
    <testcase classname="matching_options/30_draws_3_parameters" name="index" />
    <testcase classname="matching_options/30_draws_3_parameters" name="stop" />
    <testcase classname="matching_options/30_draws_3_parameters" name="split" />
    <testcase classname="matching_options/30_draws_3_parameters" name="steps" />
    <testcase classname="matching_options/30_draws_3_parameters" name="has_message" />
    <testcase classname="matching_options/30_draws_3_parameters" name="fallback_count" />
    <testcase classname="matching_options/30_draws_3_parameters" name="declared stop and steps" />
    <testcase classname="matching_options/30_draws_3_parameters" name="has pareto_k_split" />
    <testcase classname="matching_options/30_draws_3_parameters" name="record pareto_k" />
    <testcase classname="matching_options/30_draws_3_parameters" name="record labels" />
    <testcase classname="matching_options/30_draws_3_parameters" name="method" />
    <testcase classname="matching_options/30_draws_3_parameters" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/30_draws_3_parameters" name="count in the warning: split failed" />
    <testcase classname="matching_options/30_draws_3_parameters" name="count in the warning: max_iters" />
    <testcase classname="matching_options/30_draws_3_parameters" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/28_draws_3_parameters" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/28_draws_3_parameters" name="pointwise elpd_loo" />
    <testcase classname="matching_options/28_draws_3_parameters" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/28_draws_3_parameters" name="pointwise p_loo" />
    <testcase classname="matching_options/28_draws_3_parameters" name="pointwise looic" />
    <testcase classname="matching_options/28_draws_3_parameters" name="pareto_k" />
    <testcase classname="matching_options/28_draws_3_parameters" name="n_eff" />
    <testcase classname="matching_options/28_draws_3_parameters" name="estimates and SEs" />
    <testcase classname="matching_options/28_draws_3_parameters" name="r_eff" />
    <testcase classname="matching_options/28_draws_3_parameters" name="influence_pareto_k" />
    <testcase classname="matching_options/28_draws_3_parameters" name="k_threshold" />
    <testcase classname="matching_options/28_draws_3_parameters" name="MCSE of the total" />
    <testcase classname="matching_options/28_draws_3_parameters" name="pareto_k_initial" />
    <testcase classname="matching_options/28_draws_3_parameters" name="pareto_kf" />
    <testcase classname="matching_options/28_draws_3_parameters" name="log_abs_det" />
    <testcase classname="matching_options/28_draws_3_parameters" name="index" />
    <testcase classname="matching_options/28_draws_3_parameters" name="stop" />
    <testcase classname="matching_options/28_draws_3_parameters" name="split" />
    <testcase classname="matching_options/28_draws_3_parameters" name="steps" />
    <testcase classname="matching_options/28_draws_3_parameters" name="has_message" />
    <testcase classname="matching_options/28_draws_3_parameters" name="fallback_count" />
    <testcase classname="matching_options/28_draws_3_parameters" name="declared stop and steps" />
    <testcase classname="matching_options/28_draws_3_parameters" name="has pareto_k_split" />
    <testcase classname="matching_options/28_draws_3_parameters" name="record pareto_k" />
    <testcase classname="matching_options/28_draws_3_parameters" name="record labels" />
    <testcase classname="matching_options/28_draws_3_parameters" name="method" />
    <testcase classname="matching_options/28_draws_3_parameters" name="reliable" />
    <testcase classname="matching_options/28_draws_3_parameters" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/28_draws_3_parameters" name="count in the warning: split failed" />
    <testcase classname="matching_options/28_draws_3_parameters" name="count in the warning: max_iters" />
    <testcase classname="matching_options/28_draws_3_parameters" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/model_error" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/model_error" name="pointwise elpd_loo" />
    <testcase classname="matching_options/model_error" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/model_error" name="pointwise p_loo" />
    <testcase classname="matching_options/model_error" name="pointwise looic" />
    <testcase classname="matching_options/model_error" name="pareto_k" />
    <testcase classname="matching_options/model_error" name="n_eff" />
    <testcase classname="matching_options/model_error" name="estimates and SEs" />
    <testcase classname="matching_options/model_error" name="r_eff" />
    <testcase classname="matching_options/model_error" name="influence_pareto_k" />
    <testcase classname="matching_options/model_error" name="k_threshold" />
    <testcase classname="matching_options/model_error" name="MCSE of the total" />
    <testcase classname="matching_options/model_error" name="pareto_k_initial" />
    <testcase classname="matching_options/model_error" name="pareto_kf" />
    <testcase classname="matching_options/model_error" name="log_abs_det" />
    <testcase classname="matching_options/model_error" name="index" />
    <testcase classname="matching_options/model_error" name="stop" />
    <testcase classname="matching_options/model_error" name="split" />
    <testcase classname="matching_options/model_error" name="steps" />
    <testcase classname="matching_options/model_error" name="has_message" />
    <testcase classname="matching_options/model_error" name="fallback_count" />
    <testcase classname="matching_options/model_error" name="declared stop and steps" />
    <testcase classname="matching_options/model_error" name="has pareto_k_split" />
    <testcase classname="matching_options/model_error" name="record pareto_k" />
    <testcase classname="matching_options/model_error" name="record labels" />
    <testcase classname="matching_options/model_error" name="method" />
    <testcase classname="matching_options/model_error" name="reliable" />
    <testcase classname="matching_options/model_error" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/model_error" name="count in the warning: split failed" />
    <testcase classname="matching_options/model_error" name="count in the warning: max_iters" />
    <testcase classname="matching_options/model_error" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/invalid_log_ratios" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/invalid_log_ratios" name="pointwise elpd_loo" />
    <testcase classname="matching_options/invalid_log_ratios" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/invalid_log_ratios" name="pointwise p_loo" />
    <testcase classname="matching_options/invalid_log_ratios" name="pointwise looic" />
    <testcase classname="matching_options/invalid_log_ratios" name="pareto_k" />
    <testcase classname="matching_options/invalid_log_ratios" name="n_eff" />
    <testcase classname="matching_options/invalid_log_ratios" name="estimates and SEs" />
    <testcase classname="matching_options/invalid_log_ratios" name="r_eff" />
    <testcase classname="matching_options/invalid_log_ratios" name="influence_pareto_k" />
    <testcase classname="matching_options/invalid_log_ratios" name="k_threshold" />
    <testcase classname="matching_options/invalid_log_ratios" name="MCSE of the total" />
    <testcase classname="matching_options/invalid_log_ratios" name="pareto_k_initial" />
    <testcase classname="matching_options/invalid_log_ratios" name="pareto_kf" />
    <testcase classname="matching_options/invalid_log_ratios" name="log_abs_det" />
    <testcase classname="matching_options/invalid_log_ratios" name="index" />
    <testcase classname="matching_options/invalid_log_ratios" name="stop" />
    <testcase classname="matching_options/invalid_log_ratios" name="split" />
    <testcase classname="matching_options/invalid_log_ratios" name="steps" />
    <testcase classname="matching_options/invalid_log_ratios" name="has_message" />
    <testcase classname="matching_options/invalid_log_ratios" name="fallback_count" />
    <testcase classname="matching_options/invalid_log_ratios" name="declared stop and steps" />
    <testcase classname="matching_options/invalid_log_ratios" name="has pareto_k_split" />
    <testcase classname="matching_options/invalid_log_ratios" name="record pareto_k" />
    <testcase classname="matching_options/invalid_log_ratios" name="record labels" />
    <testcase classname="matching_options/invalid_log_ratios" name="method" />
    <testcase classname="matching_options/invalid_log_ratios" name="reliable" />
    <testcase classname="matching_options/invalid_log_ratios" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/invalid_log_ratios" name="count in the warning: split failed" />
    <testcase classname="matching_options/invalid_log_ratios" name="count in the warning: max_iters" />
    <testcase classname="matching_options/invalid_log_ratios" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/split_error" time="0.01" tests="29" failures="0" skipped="0">
    <testcase classname="matching_options/split_error" name="pointwise elpd_loo" />
    <testcase classname="matching_options/split_error" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/split_error" name="pointwise p_loo" />
    <testcase classname="matching_options/split_error" name="pointwise looic" />
    <testcase classname="matching_options/split_error" name="pareto_k" />
    <testcase classname="matching_options/split_error" name="n_eff" />
    <testcase classname="matching_options/split_error" name="estimates and SEs" />
    <testcase classname="matching_options/split_error" name="r_eff" />
    <testcase classname="matching_options/split_error" name="influence_pareto_k" />
    <testcase classname="matching_options/split_error" name="k_threshold" />
    <testcase classname="matching_options/split_error" name="MCSE of the total" />
    <testcase classname="matching_options/split_error" name="pareto_k_initial" />
    <testcase classname="matching_options/split_error" name="pareto_kf" />
    <testcase classname="matching_options/split_error" name="log_abs_det" />
    <testcase classname="matching_options/split_error" name="index" />
    <testcase classname="matching_options/split_error" name="stop" />
    <testcase classname="matching_options/split_error" name="split" />
    <testcase classname="matching_options/split_error" name="steps" />
    <testcase classname="matching_options/split_error" name="has_message" />
    <testcase classname="matching_options/split_error" name="fallback_count" />
    <testcase classname="matching_options/split_error" name="declared stop and steps" />
    <testcase classname="matching_options/split_error" name="has pareto_k_split" />
    <testcase classname="matching_options/split_error" name="record pareto_k" />
    <testcase classname="matching_options/split_error" name="record labels" />
    <testcase classname="matching_options/split_error" name="method" />
    <testcase classname="matching_options/split_error" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/split_error" name="count in the warning: split failed" />
    <testcase classname="matching_options/split_error" name="count in the warning: max_iters" />
    <testcase classname="matching_options/split_error" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/singular_transform" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/singular_transform" name="pointwise elpd_loo" />
    <testcase classname="matching_options/singular_transform" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/singular_transform" name="pointwise p_loo" />
    <testcase classname="matching_options/singular_transform" name="pointwise looic" />
    <testcase classname="matching_options/singular_transform" name="pareto_k" />
    <testcase classname="matching_options/singular_transform" name="n_eff" />
    <testcase classname="matching_options/singular_transform" name="estimates and SEs" />
    <testcase classname="matching_options/singular_transform" name="r_eff" />
    <testcase classname="matching_options/singular_transform" name="influence_pareto_k" />
    <testcase classname="matching_options/singular_transform" name="k_threshold" />
    <testcase classname="matching_options/singular_transform" name="MCSE of the total" />
    <testcase classname="matching_options/singular_transform" name="pareto_k_initial" />
    <testcase classname="matching_options/singular_transform" name="pareto_kf" />
    <testcase classname="matching_options/singular_transform" name="log_abs_det" />
    <testcase classname="matching_options/singular_transform" name="index" />
    <testcase classname="matching_options/singular_transform" name="stop" />
    <testcase classname="matching_options/singular_transform" name="split" />
    <testcase classname="matching_options/singular_transform" name="steps" />
    <testcase classname="matching_options/singular_transform" name="has_message" />
    <testcase classname="matching_options/singular_transform" name="fallback_count" />
    <testcase classname="matching_options/singular_transform" name="declared stop and steps" />
    <testcase classname="matching_options/singular_transform" name="has pareto_k_split" />
    <testcase classname="matching_options/singular_transform" name="record pareto_k" />
    <testcase classname="matching_options/singular_transform" name="record labels" />
    <testcase classname="matching_options/singular_transform" name="method" />
    <testcase classname="matching_options/singular_transform" name="reliable" />
    <testcase classname="matching_options/singular_transform" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/singular_transform" name="count in the warning: split failed" />
    <testcase classname="matching_options/singular_transform" name="count in the warning: max_iters" />
    <testcase classname="matching_options/singular_transform" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/covariance_fallback" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/covariance_fallback" name="pointwise elpd_loo" />
    <testcase classname="matching_options/covariance_fallback" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/covariance_fallback" name="pointwise p_loo" />
    <testcase classname="matching_options/covariance_fallback" name="pointwise looic" />
    <testcase classname="matching_options/covariance_fallback" name="pareto_k" />
    <testcase classname="matching_options/covariance_fallback" name="n_eff" />
    <testcase classname="matching_options/covariance_fallback" name="estimates and SEs" />
    <testcase classname="matching_options/covariance_fallback" name="r_eff" />
    <testcase classname="matching_options/covariance_fallback" name="influence_pareto_k" />
    <testcase classname="matching_options/covariance_fallback" name="k_threshold" />
    <testcase classname="matching_options/covariance_fallback" name="MCSE of the total" />
    <testcase classname="matching_options/covariance_fallback" name="pareto_k_initial" />
    <testcase classname="matching_options/covariance_fallback" name="pareto_kf" />
    <testcase classname="matching_options/covariance_fallback" name="log_abs_det" />
    <testcase classname="matching_options/covariance_fallback" name="index" />
    <testcase classname="matching_options/covariance_fallback" name="stop" />
    <testcase classname="matching_options/covariance_fallback" name="split" />
    <testcase classname="matching_options/covariance_fallback" name="steps" />
    <testcase classname="matching_options/covariance_fallback" name="has_message" />
    <testcase classname="matching_options/covariance_fallback" name="fallback_count" />
    <testcase classname="matching_options/covariance_fallback" name="declared stop and steps" />
    <testcase classname="matching_options/covariance_fallback" name="has pareto_k_split" />
    <testcase classname="matching_options/covariance_fallback" name="record pareto_k" />
    <testcase classname="matching_options/covariance_fallback" name="record labels" />
    <testcase classname="matching_options/covariance_fallback" name="method" />
    <testcase classname="matching_options/covariance_fallback" name="reliable" />
    <testcase classname="matching_options/covariance_fallback" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/covariance_fallback" name="count in the warning: split failed" />
    <testcase classname="matching_options/covariance_fallback" name="count in the warning: max_iters" />
    <testcase classname="matching_options/covariance_fallback" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/nonfinite_transform" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/nonfinite_transform" name="pointwise elpd_loo" />
    <testcase classname="matching_options/nonfinite_transform" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/nonfinite_transform" name="pointwise p_loo" />
    <testcase classname="matching_options/nonfinite_transform" name="pointwise looic" />
    <testcase classname="matching_options/nonfinite_transform" name="pareto_k" />
    <testcase classname="matching_options/nonfinite_transform" name="n_eff" />
    <testcase classname="matching_options/nonfinite_transform" name="estimates and SEs" />
    <testcase classname="matching_options/nonfinite_transform" name="r_eff" />
    <testcase classname="matching_options/nonfinite_transform" name="influence_pareto_k" />
    <testcase classname="matching_options/nonfinite_transform" name="k_threshold" />
    <testcase classname="matching_options/nonfinite_transform" name="MCSE of the total" />
    <testcase classname="matching_options/nonfinite_transform" name="pareto_k_initial" />
    <testcase classname="matching_options/nonfinite_transform" name="pareto_kf" />
    <testcase classname="matching_options/nonfinite_transform" name="log_abs_det" />
    <testcase classname="matching_options/nonfinite_transform" name="index" />
    <testcase classname="matching_options/nonfinite_transform" name="stop" />
    <testcase classname="matching_options/nonfinite_transform" name="split" />
    <testcase classname="matching_options/nonfinite_transform" name="steps" />
    <testcase classname="matching_options/nonfinite_transform" name="has_message" />
    <testcase classname="matching_options/nonfinite_transform" name="fallback_count" />
    <testcase classname="matching_options/nonfinite_transform" name="declared stop and steps" />
    <testcase classname="matching_options/nonfinite_transform" name="has pareto_k_split" />
    <testcase classname="matching_options/nonfinite_transform" name="record pareto_k" />
    <testcase classname="matching_options/nonfinite_transform" name="record labels" />
    <testcase classname="matching_options/nonfinite_transform" name="method" />
    <testcase classname="matching_options/nonfinite_transform" name="reliable" />
    <testcase classname="matching_options/nonfinite_transform" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/nonfinite_transform" name="count in the warning: split failed" />
    <testcase classname="matching_options/nonfinite_transform" name="count in the warning: max_iters" />
    <testcase classname="matching_options/nonfinite_transform" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/covariance_not_positive_definite" time="0.01" tests="30" failures="0" skipped="0">
    <testcase classname="matching_options/covariance_not_positive_definite" name="pointwise elpd_loo" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="pointwise mcse_elpd_loo" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="pointwise p_loo" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="pointwise looic" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="pareto_k" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="n_eff" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="estimates and SEs" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="r_eff" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="influence_pareto_k" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="k_threshold" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="MCSE of the total" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="pareto_k_initial" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="pareto_kf" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="log_abs_det" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="index" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="stop" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="split" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="steps" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="has_message" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="fallback_count" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="declared stop and steps" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="has pareto_k_split" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="record pareto_k" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="record labels" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="method" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="reliable" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="count in the warning: stopped on an error" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="count in the warning: split failed" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="count in the warning: max_iters" />
    <testcase classname="matching_options/covariance_not_positive_definite" name="count in the warning: pareto_kf" />
  </testsuite>
  <testsuite name="matching_options/scheduling" time="0.04" tests="16" failures="0" skipped="0">
    <testcase classname="matching_options/scheduling" name="elpd_loo, executor" />
    <testcase classname="matching_options/scheduling" name="interrupted, executor" />
    <testcase classname="matching_options/scheduling" name="elpd_loo, thread_safe and n_obs" />
    <testcase classname="matching_options/scheduling" name="interrupted, thread_safe and n_obs" />
    <testcase classname="matching_options/scheduling" name="elpd_loo, time_budget=3600" />
    <testcase classname="matching_options/scheduling" name="interrupted, time_budget=3600" />
    <testcase classname="matching_options/scheduling" name="pareto_k, time_budget=0" />
    <testcase classname="matching_options/scheduling" name="reliable, time_budget=0" />
    <testcase classname="matching_options/scheduling" name="timeout warning, time_budget=0" />
    <testcase classname="matching_options/scheduling" name="pareto_k, time_budget=0, refining" />
    <testcase classname="matching_options/scheduling" name="reliable, time_budget=0, refining" />
    <testcase classname="matching_options/scheduling" name="timeout warning, time_budget=0, refining" />
    <testcase classname="matching_options/scheduling" name="pareto_k, refine=False" />
    <testcase classname="matching_options/scheduling" name="reliable, refine=False" />
    <testcase classname="matching_options/scheduling" name="timeout warning, refine=False" />
    <testcase classname="matching_options/scheduling" name="p_waic of a model" />
  </testsuite>
  <testsuite name="compare/99_observations" time="0.03" tests="13" failures="0" skipped="0">
    <testcase classname="compare/99_observations" name="name" />
    <testcase classname="compare/99_observations" name="flag" />
    <testcase classname="compare/99_observations" name="elpd" />
    <testcase classname="compare/99_observations" name="se_elpd" />
    <testcase classname="compare/99_observations" name="elpd_diff" />
    <testcase classname="compare/99_observations" name="se_diff" />
    <testcase classname="compare/99_observations" name="p_worse" />
    <testcase classname="compare/99_observations" name="pointwise" />
    <testcase classname="compare/99_observations" name="stacking optimality: maximum gradient, sum" />
    <testcase classname="compare/99_observations" name="stacking weights are nonnegative" />
    <testcase classname="compare/99_observations" name="pseudo_bma weights" />
    <testcase classname="compare/99_observations" name="weighting" />
    <testcase classname="compare/99_observations" name="observation count" />
  </testsuite>
  <testsuite name="compare/100_observations" time="0.02" tests="13" failures="0" skipped="0">
    <testcase classname="compare/100_observations" name="name" />
    <testcase classname="compare/100_observations" name="flag" />
    <testcase classname="compare/100_observations" name="elpd" />
    <testcase classname="compare/100_observations" name="se_elpd" />
    <testcase classname="compare/100_observations" name="elpd_diff" />
    <testcase classname="compare/100_observations" name="se_diff" />
    <testcase classname="compare/100_observations" name="p_worse" />
    <testcase classname="compare/100_observations" name="pointwise" />
    <testcase classname="compare/100_observations" name="stacking optimality: maximum gradient, sum" />
    <testcase classname="compare/100_observations" name="stacking weights are nonnegative" />
    <testcase classname="compare/100_observations" name="pseudo_bma weights" />
    <testcase classname="compare/100_observations" name="weighting" />
    <testcase classname="compare/100_observations" name="observation count" />
  </testsuite>
  <testsuite name="compare/several_blocks" time="0.18" tests="13" failures="0" skipped="0">
    <testcase classname="compare/several_blocks" name="name" />
    <testcase classname="compare/several_blocks" name="flag" />
    <testcase classname="compare/several_blocks" name="elpd" />
    <testcase classname="compare/several_blocks" name="se_elpd" />
    <testcase classname="compare/several_blocks" name="elpd_diff" />
    <testcase classname="compare/several_blocks" name="se_diff" />
    <testcase classname="compare/several_blocks" name="p_worse" />
    <testcase classname="compare/several_blocks" name="pointwise" />
    <testcase classname="compare/several_blocks" name="stacking optimality: maximum gradient, sum" />
    <testcase classname="compare/several_blocks" name="stacking weights are nonnegative" />
    <testcase classname="compare/several_blocks" name="pseudo_bma weights" />
    <testcase classname="compare/several_blocks" name="weighting" />
    <testcase classname="compare/several_blocks" name="observation count" />
  </testsuite>
  <testsuite name="compare/difference_of_4" time="0.03" tests="13" failures="0" skipped="0">
    <testcase classname="compare/difference_of_4" name="name" />
    <testcase classname="compare/difference_of_4" name="flag" />
    <testcase classname="compare/difference_of_4" name="elpd" />
    <testcase classname="compare/difference_of_4" name="se_elpd" />
    <testcase classname="compare/difference_of_4" name="elpd_diff" />
    <testcase classname="compare/difference_of_4" name="se_diff" />
    <testcase classname="compare/difference_of_4" name="p_worse" />
    <testcase classname="compare/difference_of_4" name="pointwise" />
    <testcase classname="compare/difference_of_4" name="stacking optimality: maximum gradient, sum" />
    <testcase classname="compare/difference_of_4" name="stacking weights are nonnegative" />
    <testcase classname="compare/difference_of_4" name="pseudo_bma weights" />
    <testcase classname="compare/difference_of_4" name="weighting" />
    <testcase classname="compare/difference_of_4" name="observation count" />
  </testsuite>
  <testsuite name="compare/zero_se" time="0.02" tests="13" failures="0" skipped="0">
    <testcase classname="compare/zero_se" name="name" />
    <testcase classname="compare/zero_se" name="flag" />
    <testcase classname="compare/zero_se" name="elpd" />
    <testcase classname="compare/zero_se" name="se_elpd" />
    <testcase classname="compare/zero_se" name="elpd_diff" />
    <testcase classname="compare/zero_se" name="se_diff" />
    <testcase classname="compare/zero_se" name="p_worse" />
    <testcase classname="compare/zero_se" name="pointwise" />
    <testcase classname="compare/zero_se" name="stacking optimality: maximum gradient, sum" />
    <testcase classname="compare/zero_se" name="stacking weights are nonnegative" />
    <testcase classname="compare/zero_se" name="pseudo_bma weights" />
    <testcase classname="compare/zero_se" name="weighting" />
    <testcase classname="compare/zero_se" name="observation count" />
  </testsuite>
  <testsuite name="compare/tiny_densities" time="0.02" tests="13" failures="0" skipped="0">
    <testcase classname="compare/tiny_densities" name="name" />
    <testcase classname="compare/tiny_densities" name="flag" />
    <testcase classname="compare/tiny_densities" name="elpd" />
    <testcase classname="compare/tiny_densities" name="se_elpd" />
    <testcase classname="compare/tiny_densities" name="elpd_diff" />
    <testcase classname="compare/tiny_densities" name="se_diff" />
    <testcase classname="compare/tiny_densities" name="p_worse" />
    <testcase classname="compare/tiny_densities" name="pointwise" />
    <testcase classname="compare/tiny_densities" name="stacking optimality: maximum gradient, sum" />
    <testcase classname="compare/tiny_densities" name="stacking weights are nonnegative" />
    <testcase classname="compare/tiny_densities" name="pseudo_bma weights" />
    <testcase classname="compare/tiny_densities" name="weighting" />
    <testcase classname="compare/tiny_densities" name="observation count" />
  </testsuite>
  <testsuite name="compare/loo" time="0.02" tests="10" failures="0" skipped="0">
    <testcase classname="compare/loo" name="name" />
    <testcase classname="compare/loo" name="flag" />
    <testcase classname="compare/loo" name="elpd" />
    <testcase classname="compare/loo" name="se_elpd" />
    <testcase classname="compare/loo" name="elpd_diff" />
    <testcase classname="compare/loo" name="se_diff" />
    <testcase classname="compare/loo" name="p_worse" />
    <testcase classname="compare/loo" name="p" />
    <testcase classname="compare/loo" name="n_unreliable" />
    <testcase classname="compare/loo" name="criterion" />
  </testsuite>
  <testsuite name="compare/waic" time="0.01" tests="10" failures="0" skipped="0">
    <testcase classname="compare/waic" name="name" />
    <testcase classname="compare/waic" name="flag" />
    <testcase classname="compare/waic" name="elpd" />
    <testcase classname="compare/waic" name="se_elpd" />
    <testcase classname="compare/waic" name="elpd_diff" />
    <testcase classname="compare/waic" name="se_diff" />
    <testcase classname="compare/waic" name="p_worse" />
    <testcase classname="compare/waic" name="p" />
    <testcase classname="compare/waic" name="n_unreliable" />
    <testcase classname="compare/waic" name="criterion" />
  </testsuite>
  <testsuite name="compare/seed" time="0.05" tests="3" failures="0" skipped="0">
    <testcase classname="compare/seed" name="pseudo_bma_plus weight, by seed" />
    <testcase classname="compare/seed" name="the default seed is 0" />
    <testcase classname="compare/seed" name="equal for the same seed and for another" />
  </testsuite>
  <testsuite name="compare/selection_warning" time="0.09" tests="6" failures="0" skipped="0">
    <testcase classname="compare/selection_warning" name="warning count, 11 models, best 3.0" />
    <testcase classname="compare/selection_warning" name="warning count, 12 models, best 3.0" />
    <testcase classname="compare/selection_warning" name="warning count, 12 models, best 9.0" />
    <testcase classname="compare/selection_warning" name="warning count, 13 models, best 3.5" />
    <testcase classname="compare/selection_warning" name="warning count, 13 models, best 6.0" />
    <testcase classname="compare/selection_warning" name="text" />
  </testsuite>
  <testsuite name="compare/pairing_by_label" time="0.01" tests="20" failures="0" skipped="0">
    <testcase classname="compare/pairing_by_label" name="permuted: name" />
    <testcase classname="compare/pairing_by_label" name="permuted: flag" />
    <testcase classname="compare/pairing_by_label" name="permuted: elpd" />
    <testcase classname="compare/pairing_by_label" name="permuted: se_elpd" />
    <testcase classname="compare/pairing_by_label" name="permuted: elpd_diff" />
    <testcase classname="compare/pairing_by_label" name="permuted: se_diff" />
    <testcase classname="compare/pairing_by_label" name="permuted: p_worse" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: name" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: flag" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: elpd" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: se_elpd" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: elpd_diff" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: se_diff" />
    <testcase classname="compare/pairing_by_label" name="unlabelled: p_worse" />
    <testcase classname="compare/pairing_by_label" name="labels of the table" />
    <testcase classname="compare/pairing_by_label" name="different labels" />
    <testcase classname="compare/pairing_by_label" name="different counts" />
    <testcase classname="compare/pairing_by_label" name="ambiguous order" />
    <testcase classname="compare/pairing_by_label" name="LOO and WAIC" />
    <testcase classname="compare/pairing_by_label" name="one result" />
  </testsuite>
  <testsuite name="compare/pairing_by_axis" time="0.05" tests="42" failures="0" skipped="0">
    <testcase classname="compare/pairing_by_axis" name="transposed: name" />
    <testcase classname="compare/pairing_by_axis" name="transposed: flag" />
    <testcase classname="compare/pairing_by_axis" name="transposed: elpd" />
    <testcase classname="compare/pairing_by_axis" name="transposed: se_elpd" />
    <testcase classname="compare/pairing_by_axis" name="transposed: elpd_diff" />
    <testcase classname="compare/pairing_by_axis" name="transposed: se_diff" />
    <testcase classname="compare/pairing_by_axis" name="transposed: p_worse" />
    <testcase classname="compare/pairing_by_axis" name="renamed: name" />
    <testcase classname="compare/pairing_by_axis" name="renamed: flag" />
    <testcase classname="compare/pairing_by_axis" name="renamed: elpd" />
    <testcase classname="compare/pairing_by_axis" name="renamed: se_elpd" />
    <testcase classname="compare/pairing_by_axis" name="renamed: elpd_diff" />
    <testcase classname="compare/pairing_by_axis" name="renamed: se_diff" />
    <testcase classname="compare/pairing_by_axis" name="renamed: p_worse" />
    <testcase classname="compare/pairing_by_axis" name="stacked: name" />
    <testcase classname="compare/pairing_by_axis" name="stacked: flag" />
    <testcase classname="compare/pairing_by_axis" name="stacked: elpd" />
    <testcase classname="compare/pairing_by_axis" name="stacked: se_elpd" />
    <testcase classname="compare/pairing_by_axis" name="stacked: elpd_diff" />
    <testcase classname="compare/pairing_by_axis" name="stacked: se_diff" />
    <testcase classname="compare/pairing_by_axis" name="stacked: p_worse" />
    <testcase classname="compare/pairing_by_axis" name="default labels: name" />
    <testcase classname="compare/pairing_by_axis" name="default labels: flag" />
    <testcase classname="compare/pairing_by_axis" name="default labels: elpd" />
    <testcase classname="compare/pairing_by_axis" name="default labels: se_elpd" />
    <testcase classname="compare/pairing_by_axis" name="default labels: elpd_diff" />
    <testcase classname="compare/pairing_by_axis" name="default labels: se_diff" />
    <testcase classname="compare/pairing_by_axis" name="default labels: p_worse" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: name" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: flag" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: elpd" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: se_elpd" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: elpd_diff" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: se_diff" />
    <testcase classname="compare/pairing_by_axis" name="drop_missing: p_worse" />
    <testcase classname="compare/pairing_by_axis" name="float labels: name" />
    <testcase classname="compare/pairing_by_axis" name="float labels: flag" />
    <testcase classname="compare/pairing_by_axis" name="float labels: elpd" />
    <testcase classname="compare/pairing_by_axis" name="float labels: se_elpd" />
    <testcase classname="compare/pairing_by_axis" name="float labels: elpd_diff" />
    <testcase classname="compare/pairing_by_axis" name="float labels: se_diff" />
    <testcase classname="compare/pairing_by_axis" name="float labels: p_worse" />
  </testsuite>
  <testsuite name="compare/label_forms" time="0.01" tests="11" failures="0" skipped="0">
    <testcase classname="compare/label_forms" name="digits" />
    <testcase classname="compare/label_forms" name="integers" />
    <testcase classname="compare/label_forms" name="axes of length 1" />
    <testcase classname="compare/label_forms" name="transposed by name" />
    <testcase classname="compare/label_forms" name="unnamed axes" />
    <testcase classname="compare/label_forms" name="equal repeats" />
    <testcase classname="compare/label_forms" name="reordered repeats" />
    <testcase classname="compare/label_forms" name="unrelated shapes" />
    <testcase classname="compare/label_forms" name="partly labelled" />
    <testcase classname="compare/label_forms" name="more observations" />
    <testcase classname="compare/label_forms" name="fewer observations" />
  </testsuite>
  <testsuite name="compare/schemes" time="0.01" tests="16" failures="0" skipped="0">
    <testcase classname="compare/schemes" name="renumbered folds" />
    <testcase classname="compare/schemes" name="folds (0, 1, 1, 0)" />
    <testcase classname="compare/schemes" name="folds (0, 1, 2, 3)" />
    <testcase classname="compare/schemes" name="folds (0, 0, 1, 2)" />
    <testcase classname="compare/schemes" name="equal horizons" />
    <testcase classname="compare/schemes" name="horizons (1, 2)" />
    <testcase classname="compare/schemes" name="horizons (2, 1)" />
    <testcase classname="compare/schemes" name="other indices" />
    <testcase classname="compare/schemes" name="another row order" />
    <testcase classname="compare/schemes" name="no subsample" />
    <testcase classname="compare/schemes" name="subsamples: pseudo_bma" />
    <testcase classname="compare/schemes" name="subsamples: pseudo_bma_plus" />
    <testcase classname="compare/schemes" name="not a result" />
    <testcase classname="compare/schemes" name="a tuple as a name" />
    <testcase classname="compare/schemes" name="one observation" />
    <testcase classname="compare/schemes" name="a negative seed" />
  </testsuite>
  <testsuite name="compare/targets" time="0.1" tests="28" failures="0" skipped="0">
    <testcase classname="compare/targets" name="name" />
    <testcase classname="compare/targets" name="flag" />
    <testcase classname="compare/targets" name="elpd" />
    <testcase classname="compare/targets" name="se_elpd" />
    <testcase classname="compare/targets" name="elpd_diff" />
    <testcase classname="compare/targets" name="se_diff" />
    <testcase classname="compare/targets" name="p_worse" />
    <testcase classname="compare/targets" name="different groups" />
    <testcase classname="compare/targets" name="different units" />
    <testcase classname="compare/targets" name="equal outcomes: name" />
    <testcase classname="compare/targets" name="equal outcomes: flag" />
    <testcase classname="compare/targets" name="equal outcomes: elpd" />
    <testcase classname="compare/targets" name="equal outcomes: se_elpd" />
    <testcase classname="compare/targets" name="equal outcomes: elpd_diff" />
    <testcase classname="compare/targets" name="equal outcomes: se_diff" />
    <testcase classname="compare/targets" name="equal outcomes: p_worse" />
    <testcase classname="compare/targets" name="log_jacobian: name" />
    <testcase classname="compare/targets" name="log_jacobian: flag" />
    <testcase classname="compare/targets" name="log_jacobian: elpd" />
    <testcase classname="compare/targets" name="log_jacobian: se_elpd" />
    <testcase classname="compare/targets" name="log_jacobian: elpd_diff" />
    <testcase classname="compare/targets" name="log_jacobian: se_diff" />
    <testcase classname="compare/targets" name="log_jacobian: p_worse" />
    <testcase classname="compare/targets" name="different outcomes" />
    <testcase classname="compare/targets" name="reordered outcomes" />
    <testcase classname="compare/targets" name="outcomes in single precision, or unknown" />
    <testcase classname="compare/targets" name="groups with equal outcomes" />
    <testcase classname="compare/targets" name="groups with equal labels" />
  </testsuite>
  <testsuite name="readers/nested_lists" time="0.04" tests="6" failures="0" skipped="0">
    <testcase classname="readers/nested_lists" name="pointwise elpd_loo" />
    <testcase classname="readers/nested_lists" name="pareto_k" />
    <testcase classname="readers/nested_lists" name="r_eff" />
    <testcase classname="readers/nested_lists" name="label" />
    <testcase classname="readers/nested_lists" name="n_draws" />
    <testcase classname="readers/nested_lists" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/masked_array" time="0.01" tests="6" failures="0" skipped="0">
    <testcase classname="readers/masked_array" name="pointwise elpd_loo" />
    <testcase classname="readers/masked_array" name="pareto_k" />
    <testcase classname="readers/masked_array" name="r_eff" />
    <testcase classname="readers/masked_array" name="label" />
    <testcase classname="readers/masked_array" name="n_draws" />
    <testcase classname="readers/masked_array" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/npy_file" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/npy_file" name="pointwise elpd_loo" />
    <testcase classname="readers/npy_file" name="pareto_k" />
    <testcase classname="readers/npy_file" name="r_eff" />
    <testcase classname="readers/npy_file" name="label" />
    <testcase classname="readers/npy_file" name="n_draws" />
    <testcase classname="readers/npy_file" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/callback" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/callback" name="pointwise elpd_loo" />
    <testcase classname="readers/callback" name="pareto_k" />
    <testcase classname="readers/callback" name="r_eff" />
    <testcase classname="readers/callback" name="label" />
    <testcase classname="readers/callback" name="n_draws" />
    <testcase classname="readers/callback" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_sample" time="0.23" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_sample" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_sample" name="pareto_k" />
    <testcase classname="readers/cmdstan_sample" name="r_eff" />
    <testcase classname="readers/cmdstan_sample" name="label" />
    <testcase classname="readers/cmdstan_sample" name="n_draws" />
    <testcase classname="readers/cmdstan_sample" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_warmup" time="0.06" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_warmup" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_warmup" name="pareto_k" />
    <testcase classname="readers/cmdstan_warmup" name="r_eff" />
    <testcase classname="readers/cmdstan_warmup" name="label" />
    <testcase classname="readers/cmdstan_warmup" name="n_draws" />
    <testcase classname="readers/cmdstan_warmup" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_generated_quantities" time="0.06" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_generated_quantities" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_generated_quantities" name="pareto_k" />
    <testcase classname="readers/cmdstan_generated_quantities" name="r_eff" />
    <testcase classname="readers/cmdstan_generated_quantities" name="label" />
    <testcase classname="readers/cmdstan_generated_quantities" name="n_draws" />
    <testcase classname="readers/cmdstan_generated_quantities" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_laplace" time="0.03" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_laplace" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_laplace" name="pareto_k" />
    <testcase classname="readers/cmdstan_laplace" name="r_eff" />
    <testcase classname="readers/cmdstan_laplace" name="label" />
    <testcase classname="readers/cmdstan_laplace" name="n_draws" />
    <testcase classname="readers/cmdstan_laplace" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_variational" time="0.04" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_variational" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_variational" name="pareto_k" />
    <testcase classname="readers/cmdstan_variational" name="r_eff" />
    <testcase classname="readers/cmdstan_variational" name="label" />
    <testcase classname="readers/cmdstan_variational" name="n_draws" />
    <testcase classname="readers/cmdstan_variational" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_pathfinder" time="0.04" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_pathfinder" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_pathfinder" name="pareto_k" />
    <testcase classname="readers/cmdstan_pathfinder" name="r_eff" />
    <testcase classname="readers/cmdstan_pathfinder" name="label" />
    <testcase classname="readers/cmdstan_pathfinder" name="n_draws" />
    <testcase classname="readers/cmdstan_pathfinder" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/cmdstan_pathfinder_resampled" time="0.03" tests="6" failures="0" skipped="0">
    <testcase classname="readers/cmdstan_pathfinder_resampled" name="pointwise elpd_loo" />
    <testcase classname="readers/cmdstan_pathfinder_resampled" name="pareto_k" />
    <testcase classname="readers/cmdstan_pathfinder_resampled" name="r_eff" />
    <testcase classname="readers/cmdstan_pathfinder_resampled" name="label" />
    <testcase classname="readers/cmdstan_pathfinder_resampled" name="n_draws" />
    <testcase classname="readers/cmdstan_pathfinder_resampled" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/table_comma" time="0.09" tests="6" failures="0" skipped="0">
    <testcase classname="readers/table_comma" name="pointwise elpd_loo" />
    <testcase classname="readers/table_comma" name="pareto_k" />
    <testcase classname="readers/table_comma" name="r_eff" />
    <testcase classname="readers/table_comma" name="label" />
    <testcase classname="readers/table_comma" name="n_draws" />
    <testcase classname="readers/table_comma" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/table_decimal_comma" time="0.09" tests="6" failures="0" skipped="0">
    <testcase classname="readers/table_decimal_comma" name="pointwise elpd_loo" />
    <testcase classname="readers/table_decimal_comma" name="pareto_k" />
    <testcase classname="readers/table_decimal_comma" name="r_eff" />
    <testcase classname="readers/table_decimal_comma" name="label" />
    <testcase classname="readers/table_decimal_comma" name="n_draws" />
    <testcase classname="readers/table_decimal_comma" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/polars" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/polars" name="pointwise elpd_loo" />
    <testcase classname="readers/polars" name="pareto_k" />
    <testcase classname="readers/polars" name="r_eff" />
    <testcase classname="readers/polars" name="label" />
    <testcase classname="readers/polars" name="n_draws" />
    <testcase classname="readers/polars" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/pandas" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/pandas" name="pointwise elpd_loo" />
    <testcase classname="readers/pandas" name="pareto_k" />
    <testcase classname="readers/pandas" name="r_eff" />
    <testcase classname="readers/pandas" name="label" />
    <testcase classname="readers/pandas" name="n_draws" />
    <testcase classname="readers/pandas" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/dask" time="0.81" tests="6" failures="0" skipped="0">
    <testcase classname="readers/dask" name="pointwise elpd_loo" />
    <testcase classname="readers/dask" name="pareto_k" />
    <testcase classname="readers/dask" name="r_eff" />
    <testcase classname="readers/dask" name="label" />
    <testcase classname="readers/dask" name="n_draws" />
    <testcase classname="readers/dask" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/data_array" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/data_array" name="pointwise elpd_loo" />
    <testcase classname="readers/data_array" name="pareto_k" />
    <testcase classname="readers/data_array" name="r_eff" />
    <testcase classname="readers/data_array" name="label" />
    <testcase classname="readers/data_array" name="n_draws" />
    <testcase classname="readers/data_array" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/dataset" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/dataset" name="pointwise elpd_loo" />
    <testcase classname="readers/dataset" name="pareto_k" />
    <testcase classname="readers/dataset" name="r_eff" />
    <testcase classname="readers/dataset" name="label" />
    <testcase classname="readers/dataset" name="n_draws" />
    <testcase classname="readers/dataset" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/data_tree" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="readers/data_tree" name="pointwise elpd_loo" />
    <testcase classname="readers/data_tree" name="pareto_k" />
    <testcase classname="readers/data_tree" name="r_eff" />
    <testcase classname="readers/data_tree" name="label" />
    <testcase classname="readers/data_tree" name="n_draws" />
    <testcase classname="readers/data_tree" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/netcdf" time="0.08" tests="6" failures="0" skipped="0">
    <testcase classname="readers/netcdf" name="pointwise elpd_loo" />
    <testcase classname="readers/netcdf" name="pareto_k" />
    <testcase classname="readers/netcdf" name="r_eff" />
    <testcase classname="readers/netcdf" name="label" />
    <testcase classname="readers/netcdf" name="n_draws" />
    <testcase classname="readers/netcdf" name="has an approximation" />
  </testsuite>
  <testsuite name="readers/var_name" time="0.02" tests="1" failures="0" skipped="0">
    <testcase classname="readers/var_name" name="relative_eff" />
  </testsuite>
  <testsuite name="readers/encoding" time="0.22" tests="4" failures="0" skipped="0">
    <testcase classname="readers/encoding" name="pointwise elpd_loo" />
    <testcase classname="readers/encoding" name="pointwise elpd_waic" />
    <testcase classname="readers/encoding" name="r_eff" />
    <testcase classname="readers/encoding" name="label" />
  </testsuite>
  <testsuite name="readers/stanli_fit" time="0.41" tests="6" failures="0" skipped="0">
    <testcase classname="readers/stanli_fit" name="stored elpd_loo" />
    <testcase classname="readers/stanli_fit" name="stored p_waic" />
    <testcase classname="readers/stanli_fit" name="stored has notes" />
    <testcase classname="readers/stanli_fit" name="derived elpd_loo" />
    <testcase classname="readers/stanli_fit" name="derived p_waic" />
    <testcase classname="readers/stanli_fit" name="derived has notes" />
  </testsuite>
  <testsuite name="readers/stan_seed" time="0.01" tests="1" failures="0" skipped="0">
    <testcase classname="readers/stan_seed" name="gradient, by seed" />
  </testsuite>
  <testsuite name="results/saved_files" time="0.1" tests="23" failures="0" skipped="0">
    <testcase classname="results/saved_files" name="totals in the file" />
    <testcase classname="results/saved_files" name="looic in the file" />
    <testcase classname="results/saved_files" name="loaded pointwise elpd_loo" />
    <testcase classname="results/saved_files" name="loaded pointwise mcse_elpd_loo" />
    <testcase classname="results/saved_files" name="loaded pointwise p_loo" />
    <testcase classname="results/saved_files" name="loaded pointwise looic" />
    <testcase classname="results/saved_files" name="loaded pareto_k" />
    <testcase classname="results/saved_files" name="loaded n_eff" />
    <testcase classname="results/saved_files" name="loaded estimates and SEs" />
    <testcase classname="results/saved_files" name="loaded r_eff" />
    <testcase classname="results/saved_files" name="loaded influence_pareto_k" />
    <testcase classname="results/saved_files" name="loaded k_threshold" />
    <testcase classname="results/saved_files" name="loaded MCSE of the total" />
    <testcase classname="results/saved_files" name="loaded pointwise elpd_waic" />
    <testcase classname="results/saved_files" name="loaded pointwise p_waic" />
    <testcase classname="results/saved_files" name="loaded pointwise waic" />
    <testcase classname="results/saved_files" name="loaded WAIC estimates and SEs" />
    <testcase classname="results/saved_files" name="loaded se_diff" />
    <testcase classname="results/saved_files" name="equality after reformatted JSON" />
    <testcase classname="results/saved_files" name="writeable after reformatted JSON" />
    <testcase classname="results/saved_files" name="equality after pickle" />
    <testcase classname="results/saved_files" name="writeable after pickle" />
    <testcase classname="results/saved_files" name="infinite k in the file" />
  </testsuite>
  <testsuite name="results/corrupt_files" time="0.05" tests="11" failures="0" skipped="0">
    <testcase classname="results/corrupt_files" name="checksum" />
    <testcase classname="results/corrupt_files" name="schema_version" />
    <testcase classname="results/corrupt_files" name="kind" />
    <testcase classname="results/corrupt_files" name="missing key" />
    <testcase classname="results/corrupt_files" name="wrong type" />
    <testcase classname="results/corrupt_files" name="wrong total" />
    <testcase classname="results/corrupt_files" name="wrong shape" />
    <testcase classname="results/corrupt_files" name="wrong labels" />
    <testcase classname="results/corrupt_files" name="unknown method" />
    <testcase classname="results/corrupt_files" name="wrong row total" />
    <testcase classname="results/corrupt_files" name="wrong row count" />
  </testsuite>
  <testsuite name="results/summaries" time="0.04" tests="26" failures="0" skipped="0">
    <testcase classname="results/summaries" name="matrix size" />
    <testcase classname="results/summaries" name="elpd_loo" />
    <testcase classname="results/summaries" name="p_loo" />
    <testcase classname="results/summaries" name="looic" />
    <testcase classname="results/summaries" name="MCSE" />
    <testcase classname="results/summaries" name="count of high k" />
    <testcase classname="results/summaries" name="good k" />
    <testcase classname="results/summaries" name="bad k" />
    <testcase classname="results/summaries" name="very bad k" />
    <testcase classname="results/summaries" name="worst observation" />
    <testcase classname="results/summaries" name="HTML matrix size" />
    <testcase classname="results/summaries" name="HTML elpd_loo" />
    <testcase classname="results/summaries" name="HTML p_loo" />
    <testcase classname="results/summaries" name="HTML looic" />
    <testcase classname="results/summaries" name="HTML MCSE" />
    <testcase classname="results/summaries" name="HTML count of high k" />
    <testcase classname="results/summaries" name="HTML good k" />
    <testcase classname="results/summaries" name="HTML bad k" />
    <testcase classname="results/summaries" name="HTML very bad k" />
    <testcase classname="results/summaries" name="HTML worst observation" />
    <testcase classname="results/summaries" name="warnings" />
    <testcase classname="results/summaries" name="p_waic" />
    <testcase classname="results/summaries" name="escaped name in text and HTML" />
    <testcase classname="results/summaries" name="elpd_loo with a small SE" />
    <testcase classname="results/summaries" name="k_threshold" />
    <testcase classname="results/summaries" name="comparison row" />
  </testsuite>
  <testsuite name="results/pandas" time="0.03" tests="14" failures="0" skipped="0">
    <testcase classname="results/pandas" name="pointwise elpd_loo" />
    <testcase classname="results/pandas" name="pointwise mcse_elpd_loo" />
    <testcase classname="results/pandas" name="pointwise p_loo" />
    <testcase classname="results/pandas" name="pointwise looic" />
    <testcase classname="results/pandas" name="pareto_k" />
    <testcase classname="results/pandas" name="n_eff" />
    <testcase classname="results/pandas" name="pointwise elpd_waic" />
    <testcase classname="results/pandas" name="pointwise p_waic" />
    <testcase classname="results/pandas" name="pointwise waic" />
    <testcase classname="results/pandas" name="index" />
    <testcase classname="results/pandas" name="elpd_diff" />
    <testcase classname="results/pandas" name="se_diff" />
    <testcase classname="results/pandas" name="p_worse" />
    <testcase classname="results/pandas" name="model names" />
  </testsuite>
  <testsuite name="results/arviz" time="0.23" tests="4" failures="0" skipped="0">
    <testcase classname="results/arviz" name="totals" />
    <testcase classname="results/arviz" name="elpd_i" />
    <testcase classname="results/arviz" name="pareto_k" />
    <testcase classname="results/arviz" name="warning" />
  </testsuite>
  <testsuite name="results/plots" time="1.27" tests="10" failures="0" skipped="0">
    <testcase classname="results/plots" name="reliable k" />
    <testcase classname="results/plots" name="unreliable k" />
    <testcase classname="results/plots" name="threshold line" />
    <testcase classname="results/plots" name="annotated observations" />
    <testcase classname="results/plots" name="annotated point" />
    <testcase classname="results/plots" name="favours second" />
    <testcase classname="results/plots" name="favours first" />
    <testcase classname="results/plots" name="intervals" />
    <testcase classname="results/plots" name="unreliable model" />
    <testcase classname="results/plots" name="model names" />
  </testsuite>
  <testsuite name="results/annotations" time="0.08" tests="6" failures="0" skipped="0">
    <testcase classname="results/annotations" name="k before matching" />
    <testcase classname="results/annotations" name="infinite k" />
    <testcase classname="results/annotations" name="order of the ticks" />
    <testcase classname="results/annotations" name="annotated differences of 5" />
    <testcase classname="results/annotations" name="annotated differences of 7" />
    <testcase classname="results/annotations" name="shortened name" />
  </testsuite>
  <testsuite name="results/labels" time="0.03" tests="2" failures="0" skipped="0">
    <testcase classname="results/labels" name="observations" />
    <testcase classname="results/labels" name="elpd_loo by label" />
  </testsuite>
  <testsuite name="presentation/loo_summaries" time="0.0" tests="11" failures="0" skipped="0">
    <testcase classname="presentation/loo_summaries" name="refined" />
    <testcase classname="presentation/loo_summaries" name="seven flagged" />
    <testcase classname="presentation/loo_summaries" name="five flagged" />
    <testcase classname="presentation/loo_summaries" name="matched groups" />
    <testcase classname="presentation/loo_summaries" name="high k, yet reliable" />
    <testcase classname="presentation/loo_summaries" name="one observation" />
    <testcase classname="presentation/loo_summaries" name="subsample" />
    <testcase classname="presentation/loo_summaries" name="subsample: mcse_elpd_loo" />
    <testcase classname="presentation/loo_summaries" name="subsampling SE without a subsample" />
    <testcase classname="presentation/loo_summaries" name="subsample: to_arviz" />
    <testcase classname="presentation/loo_summaries" name="subsample: fallback SE" />
  </testsuite>
  <testsuite name="presentation/scheme_summaries" time="0.0" tests="7" failures="0" skipped="0">
    <testcase classname="presentation/scheme_summaries" name="kfold" />
    <testcase classname="presentation/scheme_summaries" name="lfo" />
    <testcase classname="presentation/scheme_summaries" name="lfo with 0 refits" />
    <testcase classname="presentation/scheme_summaries" name="lfo with 2 refits" />
    <testcase classname="presentation/scheme_summaries" name="comparison" />
    <testcase classname="presentation/scheme_summaries" name="comparison of subsamples" />
    <testcase classname="presentation/scheme_summaries" name="unknown model name" />
  </testsuite>
  <testsuite name="presentation/predictive_summaries" time="0.34" tests="9" failures="0" skipped="0">
    <testcase classname="presentation/predictive_summaries" name="calibrated" />
    <testcase classname="presentation/predictive_summaries" name="decimals of a metric's MCSE" />
    <testcase classname="presentation/predictive_summaries" name="miscalibrated" />
    <testcase classname="presentation/predictive_summaries" name="biased" />
    <testcase classname="presentation/predictive_summaries" name="flagged" />
    <testcase classname="presentation/predictive_summaries" name="groups" />
    <testcase classname="presentation/predictive_summaries" name="expectations of a vector" />
    <testcase classname="presentation/predictive_summaries" name="expectations" />
    <testcase classname="presentation/predictive_summaries" name="influence" />
  </testsuite>
  <testsuite name="presentation/quantiles" time="0.01" tests="12" failures="0" skipped="0">
    <testcase classname="presentation/quantiles" name="quantile" />
    <testcase classname="presentation/quantiles" name="of counts" />
    <testcase classname="presentation/quantiles" name="quantile(0.049)" />
    <testcase classname="presentation/quantiles" name="quantile(0.951)" />
    <testcase classname="presentation/quantiles" name="quantile_mcse(0.325)" />
    <testcase classname="presentation/quantiles" name="quantile_mcse([0.325])" />
    <testcase classname="presentation/quantiles" name="quantile_mcse at the same ESS" />
    <testcase classname="presentation/quantiles" name="mcse of crps and brier" />
    <testcase classname="presentation/quantiles" name="rmse of exact predictions" />
    <testcase classname="presentation/quantiles" name="r2 of a constant outcome" />
    <testcase classname="presentation/quantiles" name="metrics" />
    <testcase classname="presentation/quantiles" name="reliable requires all but scrps" />
  </testsuite>
  <testsuite name="presentation/layout" time="0.0" tests="6" failures="0" skipped="0">
    <testcase classname="presentation/layout" name="decimal counts" />
    <testcase classname="presentation/layout" name="numbers" />
    <testcase classname="presentation/layout" name="wrapping keeps words whole" />
    <testcase classname="presentation/layout" name="aligned table" />
    <testcase classname="presentation/layout" name="HTML" />
    <testcase classname="presentation/layout" name="HTML of six columns" />
  </testsuite>
  <testsuite name="presentation/exports" time="0.0" tests="5" failures="0" skipped="0">
    <testcase classname="presentation/exports" name="index of ()" />
    <testcase classname="presentation/exports" name="index of (3,)" />
    <testcase classname="presentation/exports" name="index of (2, 3)" />
    <testcase classname="presentation/exports" name="influence" />
    <testcase classname="presentation/exports" name="predictions" />
  </testsuite>
  <testsuite name="presentation/value_semantics" time="0.01" tests="4" failures="0" skipped="0">
    <testcase classname="presentation/value_semantics" name="equality" />
    <testcase classname="presentation/value_semantics" name="repr is the summary" />
    <testcase classname="presentation/value_semantics" name="equality ignores target, and accepts NaN" />
    <testcase classname="presentation/value_semantics" name="immutable" />
  </testsuite>
  <testsuite name="presentation/round_trip" time="0.08" tests="6" failures="0" skipped="0">
    <testcase classname="presentation/round_trip" name="loaded" />
    <testcase classname="presentation/round_trip" name="in another notation" />
    <testcase classname="presentation/round_trip" name="header" />
    <testcase classname="presentation/round_trip" name="optional and unknown keys" />
    <testcase classname="presentation/round_trip" name="the default of has_log_jacobian" />
    <testcase classname="presentation/round_trip" name="the default of interrupted" />
  </testsuite>
  <testsuite name="presentation/released_files" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="presentation/released_files" name="version 1: moment_matched" />
    <testcase classname="presentation/released_files" name="version 1: moment_matched, edited" />
    <testcase classname="presentation/released_files" name="version 1: comparison" />
    <testcase classname="presentation/released_files" name="version 1: comparison, edited" />
    <testcase classname="presentation/released_files" name="version 2: moment_matched" />
    <testcase classname="presentation/released_files" name="version 2: moment_matched, edited" />
  </testsuite>
  <testsuite name="presentation/validation" time="0.11" tests="43" failures="0" skipped="0">
    <testcase classname="presentation/validation" name="edit 0: schema_version" />
    <testcase classname="presentation/validation" name="edit 1: observations.shape" />
    <testcase classname="presentation/validation" name="edit 2: observations.origin" />
    <testcase classname="presentation/validation" name="edit 3: observations.shape" />
    <testcase classname="presentation/validation" name="edit 4: observations.dims" />
    <testcase classname="presentation/validation" name="edit 5: observations.coords" />
    <testcase classname="presentation/validation" name="edit 6: observations.coords" />
    <testcase classname="presentation/validation" name="edit 7: observations.coords" />
    <testcase classname="presentation/validation" name="edit 8: diagnostics.method" />
    <testcase classname="presentation/validation" name="edit 9: diagnostics.method" />
    <testcase classname="presentation/validation" name="edit 10: diagnostics.reliable" />
    <testcase classname="presentation/validation" name="edit 11: diagnostics.n_eff" />
    <testcase classname="presentation/validation" name="edit 12: pointwise.elpd_loo" />
    <testcase classname="presentation/validation" name="edit 13: pointwise.elpd_loo" />
    <testcase classname="presentation/validation" name="edit 14: k_threshold" />
    <testcase classname="presentation/validation" name="edit 15: warnings" />
    <testcase classname="presentation/validation" name="edit 16: pointwise" />
    <testcase classname="presentation/validation" name="edit 17: target.outcome_digests" />
    <testcase classname="presentation/validation" name="edit 18: target.outcome_digests" />
    <testcase classname="presentation/validation" name="edit 19: subsample.indices" />
    <testcase classname="presentation/validation" name="edit 20: subsample.indices" />
    <testcase classname="presentation/validation" name="edit 21: subsample.indices" />
    <testcase classname="presentation/validation" name="edit 22: subsample.indices" />
    <testcase classname="presentation/validation" name="edit 23: subsample.indices" />
    <testcase classname="presentation/validation" name="edit 24: subsample.approximate_elpd" />
    <testcase classname="presentation/validation" name="edit 25: subsample.approximate_elpd" />
    <testcase classname="presentation/validation" name="edit 26: subsampling_se_diff" />
    <testcase classname="presentation/validation" name="edit 27: subsampling_se_diff" />
    <testcase classname="presentation/validation" name="edit 28: weighting" />
    <testcase classname="presentation/validation" name="edit 29: rows" />
    <testcase classname="presentation/validation" name="edit 30: pointwise" />
    <testcase classname="presentation/validation" name="edit 31: quantiles" />
    <testcase classname="presentation/validation" name="edit 32: class_probabilities" />
    <testcase classname="presentation/validation" name="edit 33: sd" />
    <testcase classname="presentation/validation" name="edit 34: parameters" />
    <testcase classname="presentation/validation" name="duplicate names" />
    <testcase classname="presentation/validation" name="one model" />
    <testcase classname="presentation/validation" name="missing key" />
    <testcase classname="presentation/validation" name="not an object" />
    <testcase classname="presentation/validation" name="a list of objects" />
    <testcase classname="presentation/validation" name="truncated" />
    <testcase classname="presentation/validation" name="not UTF-8" />
    <testcase classname="presentation/validation" name="missing file" />
  </testsuite>
  <testsuite name="presentation/pit_plot" time="0.37" tests="7" failures="0" skipped="0">
    <testcase classname="presentation/pit_plot" name="ECDF" />
    <testcase classname="presentation/pit_plot" name="outside" />
    <testcase classname="presentation/pit_plot" name="x limits and zero line" />
    <testcase classname="presentation/pit_plot" name="simultaneous coverage" />
    <testcase classname="presentation/pit_plot" name="a simulated p-value is positive" />
    <testcase classname="presentation/pit_plot" name="pit_p_value, shift -0.7" />
    <testcase classname="presentation/pit_plot" name="pit_p_value, shift 0.5" />
  </testsuite>
  <testsuite name="presentation/interval_plot" time="0.05" tests="10" failures="0" skipped="0">
    <testcase classname="presentation/interval_plot" name="90% intervals" />
    <testcase classname="presentation/interval_plot" name="50% intervals" />
    <testcase classname="presentation/interval_plot" name="outcome" />
    <testcase classname="presentation/interval_plot" name="outside" />
    <testcase classname="presentation/interval_plot" name="unreliable" />
    <testcase classname="presentation/interval_plot" name="x label" />
    <testcase classname="presentation/interval_plot" name="integer ticks" />
    <testcase classname="presentation/interval_plot" name="300 of 599" />
    <testcase classname="presentation/interval_plot" name="8 of 8" />
    <testcase classname="presentation/interval_plot" name="300 of 599: x label" />
  </testsuite>
  <testsuite name="presentation/calibration_plot" time="0.1" tests="11" failures="0" skipped="0">
    <testcase classname="presentation/calibration_plot" name="binary: frequencies" />
    <testcase classname="presentation/calibration_plot" name="binary: range" />
    <testcase classname="presentation/calibration_plot" name="categorical: frequencies" />
    <testcase classname="presentation/calibration_plot" name="categorical: range" />
    <testcase classname="presentation/calibration_plot" name="band" />
    <testcase classname="presentation/calibration_plot" name="diagonal" />
    <testcase classname="presentation/calibration_plot" name="histogram" />
    <testcase classname="presentation/calibration_plot" name="histogram is visible below 0" />
    <testcase classname="presentation/calibration_plot" name="margins around the unit square" />
    <testcase classname="presentation/calibration_plot" name="range of the y ticks" />
    <testcase classname="presentation/calibration_plot" name="continuous outcomes" />
  </testsuite>
  <testsuite name="presentation/influence_plot" time="0.06" tests="5" failures="0" skipped="0">
    <testcase classname="presentation/influence_plot" name="shifts" />
    <testcase classname="presentation/influence_plot" name="colour limits" />
    <testcase classname="presentation/influence_plot" name="observations" />
    <testcase classname="presentation/influence_plot" name="parameters" />
    <testcase classname="presentation/influence_plot" name="cells" />
  </testsuite>
  <testsuite name="presentation/axes" time="0.23" tests="24" failures="0" skipped="0">
    <testcase classname="presentation/axes" name="corrections" />
    <testcase classname="presentation/axes" name="annotated" />
    <testcase classname="presentation/axes" name="legend" />
    <testcase classname="presentation/axes" name="tick labels" />
    <testcase classname="presentation/axes" name="range of the k axis" />
    <testcase classname="presentation/axes" name="k: points within the axes" />
    <testcase classname="presentation/axes" name="k: labels are inside and apart" />
    <testcase classname="presentation/axes" name="k: labels are inwards and away from 0" />
    <testcase classname="presentation/axes" name="k: distance of a label" />
    <testcase classname="presentation/axes" name="k: alignment" />
    <testcase classname="presentation/axes" name="differences: points within the axes" />
    <testcase classname="presentation/axes" name="differences: labels are inside and apart" />
    <testcase classname="presentation/axes" name="differences: labels are inwards and away from 0" />
    <testcase classname="presentation/axes" name="differences: distance of a label" />
    <testcase classname="presentation/axes" name="differences: alignment" />
    <testcase classname="presentation/axes" name="differences from the best model" />
    <testcase classname="presentation/axes" name="one SE is thicker than two" />
    <testcase classname="presentation/axes" name="the best model is on top" />
    <testcase classname="presentation/axes" name="named ticks for 12 observations" />
    <testcase classname="presentation/axes" name="named ticks for 13 observations" />
    <testcase classname="presentation/axes" name="rasterized" />
    <testcase classname="presentation/axes" name="integer ticks" />
    <testcase classname="presentation/axes" name="the k axis spans 0 to 1" />
    <testcase classname="presentation/axes" name="marker sizes" />
  </testsuite>
  <testsuite name="presentation/pages" time="0.3" tests="8" failures="0" skipped="0">
    <testcase classname="presentation/pages" name="page" />
    <testcase classname="presentation/pages" name="image format" />
    <testcase classname="presentation/pages" name="notebook view" />
    <testcase classname="presentation/pages" name="continuous: figures" />
    <testcase classname="presentation/pages" name="binary: figures" />
    <testcase classname="presentation/pages" name="ordinal: figures" />
    <testcase classname="presentation/pages" name="comparison: figures" />
    <testcase classname="presentation/pages" name="inches for the axis, and for each model" />
  </testsuite>
  <testsuite name="edge_cases/invalid_inputs" time="0.01" tests="21" failures="0" skipped="0">
    <testcase classname="edge_cases/invalid_inputs" name="loo of nan" />
    <testcase classname="edge_cases/invalid_inputs" name="waic of nan" />
    <testcase classname="edge_cases/invalid_inputs" name="relative_eff of nan" />
    <testcase classname="edge_cases/invalid_inputs" name="psis of nan" />
    <testcase classname="edge_cases/invalid_inputs" name="loo of inf" />
    <testcase classname="edge_cases/invalid_inputs" name="waic of inf" />
    <testcase classname="edge_cases/invalid_inputs" name="relative_eff of inf" />
    <testcase classname="edge_cases/invalid_inputs" name="psis of inf" />
    <testcase classname="edge_cases/invalid_inputs" name="psis of only -inf" />
    <testcase classname="edge_cases/invalid_inputs" name="r_eff=0" />
    <testcase classname="edge_cases/invalid_inputs" name="r_eff of another length" />
    <testcase classname="edge_cases/invalid_inputs" name="max_iters=-1" />
    <testcase classname="edge_cases/invalid_inputs" name="workers=0" />
    <testcase classname="edge_cases/invalid_inputs" name="moment_match without a model" />
    <testcase classname="edge_cases/invalid_inputs" name="log_p without log_g" />
    <testcase classname="edge_cases/invalid_inputs" name="log_p of another length" />
    <testcase classname="edge_cases/invalid_inputs" name="one group" />
    <testcase classname="edge_cases/invalid_inputs" name="NaN in log_jacobian" />
    <testcase classname="edge_cases/invalid_inputs" name="one draw" />
    <testcase classname="edge_cases/invalid_inputs" name="one observation" />
    <testcase classname="edge_cases/invalid_inputs" name="nearly singular 3 × 3 map" />
  </testsuite>
  <testsuite name="edge_cases/rounded_constants" time="0.01" tests="3" failures="0" skipped="0">
    <testcase classname="edge_cases/rounded_constants" name="method" />
    <testcase classname="edge_cases/rounded_constants" name="elpd_loo" />
    <testcase classname="edge_cases/rounded_constants" name="method with 40 draws" />
  </testsuite>
  <testsuite name="edge_cases/floating_point_warnings" time="0.12" tests="1" failures="0" skipped="0">
    <testcase classname="edge_cases/floating_point_warnings" name="RuntimeWarnings" />
  </testsuite>
  <testsuite name="edge_cases/model_checks" time="0.03" tests="5" failures="0" skipped="0">
    <testcase classname="edge_cases/model_checks" name="the right model is accepted" />
    <testcase classname="edge_cases/model_checks" name="wrong log likelihood" />
    <testcase classname="edge_cases/model_checks" name="wrong sign" />
    <testcase classname="edge_cases/model_checks" name="wrong scale" />
    <testcase classname="edge_cases/model_checks" name="missing Jacobian" />
  </testsuite>
  <testsuite name="edge_cases/recommendations" time="0.02" tests="2" failures="0" skipped="0">
    <testcase classname="edge_cases/recommendations" name="recommendations" />
    <testcase classname="edge_cases/recommendations" name="singular and plural counts" />
  </testsuite>
  <testsuite name="edge_cases/failure_warnings" time="0.03" tests="6" failures="0" skipped="0">
    <testcase classname="edge_cases/failure_warnings" name="a worker was terminated: elpd_loo" />
    <testcase classname="edge_cases/failure_warnings" name="a worker was terminated: reliable, warning, interrupted" />
    <testcase classname="edge_cases/failure_warnings" name="interrupted: elpd_loo" />
    <testcase classname="edge_cases/failure_warnings" name="interrupted: reliable, warning, interrupted" />
    <testcase classname="edge_cases/failure_warnings" name="connection lost: elpd_loo" />
    <testcase classname="edge_cases/failure_warnings" name="connection lost: reliable, warning, interrupted" />
  </testsuite>
  <testsuite name="edge_cases/batched_r_eff" time="0.04" tests="1" failures="0" skipped="0">
    <testcase classname="edge_cases/batched_r_eff" name="r_eff of 900 columns" />
  </testsuite>
  <testsuite name="rules/refinement" time="0.0" tests="18" failures="0" skipped="0">
    <testcase classname="rules/refinement" name="unknown mass" />
    <testcase classname="rules/refinement" name="MCSE" />
    <testcase classname="rules/refinement" name="inflated MCSE" />
    <testcase classname="rules/refinement" name="maximum inflation" />
    <testcase classname="rules/refinement" name="MCSE of a bridge" />
    <testcase classname="rules/refinement" name="MCSE of a line" />
    <testcase classname="rules/refinement" name="line, 8 parameters" />
    <testcase classname="rules/refinement" name="line, 9 parameters" />
    <testcase classname="rules/refinement" name="subspace, 2 parameters" />
    <testcase classname="rules/refinement" name="subspace, 9 parameters" />
    <testcase classname="rules/refinement" name="confirming difference" />
    <testcase classname="rules/refinement" name="confirming MCSE" />
    <testcase classname="rules/refinement" name="lower estimate" />
    <testcase classname="rules/refinement" name="ESS of a lower estimate" />
    <testcase classname="rules/refinement" name="bridge after a mixture" />
    <testcase classname="rules/refinement" name="mixture after a heavy-tailed mixture" />
    <testcase classname="rules/refinement" name="refit after a heavy-tailed line" />
    <testcase classname="rules/refinement" name="refit after a heavy-tailed refit" />
  </testsuite>
  <testsuite name="rules/matching" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="rules/matching" name="p_loo 0.3, ESS 30, split k None" />
    <testcase classname="rules/matching" name="p_loo 0.3, ESS 29, split k None" />
    <testcase classname="rules/matching" name="p_loo 0.25, ESS 29, split k 0.7" />
    <testcase classname="rules/matching" name="p_loo 0.1, ESS 1000, split k 0.71" />
  </testsuite>
  <testsuite name="rules/selection" time="0.01" tests="8" failures="0" skipped="0">
    <testcase classname="rules/selection" name="thresholds" />
    <testcase classname="rules/selection" name="40 splits just below the threshold" />
    <testcase classname="rules/selection" name="43 splits just below the threshold" />
    <testcase classname="rules/selection" name="tail scale" />
    <testcase classname="rules/selection" name="joint error" />
    <testcase classname="rules/selection" name="a large joint error" />
    <testcase classname="rules/selection" name="a small joint error" />
    <testcase classname="rules/selection" name="a joint error without refined errors" />
  </testsuite>
  <testsuite name="rules/chain" time="0.01" tests="14" failures="0" skipped="0">
    <testcase classname="rules/chain" name="the first succeeds" />
    <testcase classname="rules/chain" name="after a failure" />
    <testcase classname="rules/chain" name="a confirmed line" />
    <testcase classname="rules/chain" name="a contradicted line" />
    <testcase classname="rules/chain" name="no confirmation" />
    <testcase classname="rules/chain" name="the most precise failure" />
    <testcase classname="rules/chain" name="not finite" />
    <testcase classname="rules/chain" name="unknown mass" />
    <testcase classname="rules/chain" name="unknown mass in a refit" />
    <testcase classname="rules/chain" name="an imprecise mixture" />
    <testcase classname="rules/chain" name="a failure with an error" />
    <testcase classname="rules/chain" name="a failing model" />
    <testcase classname="rules/chain" name="another mode, and a failure of precision" />
    <testcase classname="rules/chain" name="another mode, and a failure of support" />
  </testsuite>
  <testsuite name="rules/mixture_failures" time="0.02" tests="6" failures="0" skipped="0">
    <testcase classname="rules/mixture_failures" name="starts of each attempt: precise" />
    <testcase classname="rules/mixture_failures" name="starts of each attempt: imprecise" />
    <testcase classname="rules/mixture_failures" name="starts of each attempt: without a sample" />
    <testcase classname="rules/mixture_failures" name="starts of each attempt: failed" />
    <testcase classname="rules/mixture_failures" name="a proposal that misses 8 of 200 draws is accepted" />
    <testcase classname="rules/mixture_failures" name="a proposal that misses 9 of 200 draws is accepted" />
  </testsuite>
  <testsuite name="rules/limits" time="0.18" tests="22" failures="0" skipped="0">
    <testcase classname="rules/limits" name="mixture, hazard None" />
    <testcase classname="rules/limits" name="mixture, hazard cliff" />
    <testcase classname="rules/limits" name="mixture, hazard boundary" />
    <testcase classname="rules/limits" name="mixture, hazard mode" />
    <testcase classname="rules/limits" name="mixture of scales, (2, 4), gradient True" />
    <testcase classname="rules/limits" name="mixture of scales, (2, 5), gradient True" />
    <testcase classname="rules/limits" name="mixture of scales, (2, 0), gradient True" />
    <testcase classname="rules/limits" name="mixture of scales, (1, 1), gradient True" />
    <testcase classname="rules/limits" name="mixture of scales, (100, 1), gradient True" />
    <testcase classname="rules/limits" name="mixture of scales, (101, 1), gradient True" />
    <testcase classname="rules/limits" name="mixture of scales, (20, 1), gradient False" />
    <testcase classname="rules/limits" name="mixture of scales, (21, 1), gradient False" />
    <testcase classname="rules/limits" name="mixture of scales, with a second mode in the locations" />
    <testcase classname="rules/limits" name="mixture of scales, far from normal" />
    <testcase classname="rules/limits" name="conditional directions, (64, 6), gradient False" />
    <testcase classname="rules/limits" name="conditional directions, (65, 6), gradient False" />
    <testcase classname="rules/limits" name="conditional directions, (65, 7), gradient True" />
    <testcase classname="rules/limits" name="conditional directions, (1000, 1), gradient True" />
    <testcase classname="rules/limits" name="conditional directions, (1001, 1), gradient True" />
    <testcase classname="rules/limits" name="lines, 8 parameters, exclusion True" />
    <testcase classname="rules/limits" name="lines, 9 parameters, exclusion False" />
    <testcase classname="rules/limits" name="lines, 9 parameters, exclusion True" />
  </testsuite>
  <testsuite name="rules/refit_samplers" time="0.03" tests="14" failures="0" skipped="0">
    <testcase classname="rules/refit_samplers" name="order of the samplers, (4, '')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (5, '')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (12, '')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (13, '')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (30, '')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (13, 'mode')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (13, 'boundary')" />
    <testcase classname="rules/refit_samplers" name="order of the samplers, (31, '')" />
    <testcase classname="rules/refit_samplers" name="outcome for {'n_eff': 820, 'tail_index': 0.7, 'unknown_mass': 0.03}" />
    <testcase classname="rules/refit_samplers" name="outcome for {'n_eff': 819}" />
    <testcase classname="rules/refit_samplers" name="outcome for {'n_eff': 999, 'tail_index': 0.71}" />
    <testcase classname="rules/refit_samplers" name="outcome for {'n_eff': 5, 'unknown_mass': 0.031}" />
    <testcase classname="rules/refit_samplers" name="outcome for {'r_eff': 160}" />
    <testcase classname="rules/refit_samplers" name="outcome for {}" />
  </testsuite>
  <testsuite name="rules/targets" time="0.0" tests="6" failures="0" skipped="0">
    <testcase classname="rules/targets" name="held-out log density" />
    <testcase classname="rules/targets" name="model failure: one NaN, at row 7" />
    <testcase classname="rules/targets" name="model failure: NaN beyond the draws" />
    <testcase classname="rules/targets" name="model failure: NaN except at the draws" />
    <testcase classname="rules/targets" name="joint log likelihoods, factorizes=True" />
    <testcase classname="rules/targets" name="joint log likelihoods, factorizes=False" />
  </testsuite>
  <testsuite name="rules/scheme_failures" time="0.17" tests="9" failures="0" skipped="0">
    <testcase classname="rules/scheme_failures" name="a wrong log_prob" />
    <testcase classname="rules/scheme_failures" name="unmixed chains: warning" />
    <testcase classname="rules/scheme_failures" name="unmixed chains: n_refits, interrupted and methods" />
    <testcase classname="rules/scheme_failures" name="a model error: warning" />
    <testcase classname="rules/scheme_failures" name="a model error: n_refits, interrupted and methods" />
    <testcase classname="rules/scheme_failures" name="an interrupt: warning" />
    <testcase classname="rules/scheme_failures" name="an interrupt: n_refits, interrupted and methods" />
    <testcase classname="rules/scheme_failures" name="an outcome that sets a bound: loo" />
    <testcase classname="rules/scheme_failures" name="an outcome that sets a bound: kfold" />
  </testsuite>
  <testsuite name="rules/warnings" time="0.0" tests="6" failures="0" skipped="0">
    <testcase classname="rules/warnings" name="causes, labels and counts" />
    <testcase classname="rules/warnings" name="none, 1 of 2 flagged: bias and few draws" />
    <testcase classname="rules/warnings" name="none, 2 of 3 flagged: bias and few draws" />
    <testcase classname="rules/warnings" name="unused, 2 of 3 flagged: bias and few draws" />
    <testcase classname="rules/warnings" name="refinement, 2 of 3 flagged: bias and few draws" />
    <testcase classname="rules/warnings" name="order of refinement" />
  </testsuite>
  <testsuite name="rules/convergence" time="0.23" tests="14" failures="0" skipped="0">
    <testcase classname="rules/convergence" name="label switching: reliable" />
    <testcase classname="rules/convergence" name="label switching: elpd_loo" />
    <testcase classname="rules/convergence" name="label switching: matching" />
    <testcase classname="rules/convergence" name="label switching: warning" />
    <testcase classname="rules/convergence" name="identical draws of callbacks" />
    <testcase classname="rules/convergence" name="identical draws" />
    <testcase classname="rules/convergence" name="unmixed chains are not refined" />
    <testcase classname="rules/convergence" name="one unmixed parameter of 12" />
    <testcase classname="rules/convergence" name="one unmixed column of 8, at 0" />
    <testcase classname="rules/convergence" name="one unmixed column of 8, at 7" />
    <testcase classname="rules/convergence" name="R-hat of 4 chains of 25 draws" />
    <testcase classname="rules/convergence" name="R-hat of 3 chains of 33 draws" />
    <testcase classname="rules/convergence" name="R-hat of 20 chains of 6 draws" />
    <testcase classname="rules/convergence" name="R-hat of 20 chains of 5 draws" />
  </testsuite>
  <testsuite name="rules/approximations" time="0.03" tests="5" failures="0" skipped="0">
    <testcase classname="rules/approximations" name="wide: reliable" />
    <testcase classname="rules/approximations" name="wide: the outlier is refined" />
    <testcase classname="rules/approximations" name="elpd_loo" />
    <testcase classname="rules/approximations" name="narrow: reliable" />
    <testcase classname="rules/approximations" name="narrow: the outlier is refined" />
  </testsuite>
  <testsuite name="rules/model_failures" time="0.02" tests="5" failures="0" skipped="0">
    <testcase classname="rules/model_failures" name="fail_once" />
    <testcase classname="rules/model_failures" name="fail_once: reliable and interrupted" />
    <testcase classname="rules/model_failures" name="fail_beside_draws" />
    <testcase classname="rules/model_failures" name="fail_beside_draws: reliable and interrupted" />
    <testcase classname="rules/model_failures" name="time_budget" />
  </testsuite>
  <testsuite name="rules/score_identity" time="0.07" tests="6" failures="0" skipped="0">
    <testcase classname="rules/score_identity" name="z of 4: accepted" />
    <testcase classname="rules/score_identity" name="99 draws: accepted" />
    <testcase classname="rules/score_identity" name="repeats: accepted" />
    <testcase classname="rules/score_identity" name="z of 7: rejected" />
    <testcase classname="rules/score_identity" name="100 draws: rejected" />
    <testcase classname="rules/score_identity" name="thinned: rejected" />
  </testsuite>
  <testsuite name="integrators/quadrature" time="0.07" tests="23" failures="0" skipped="0">
    <testcase classname="integrators/quadrature" name="normal: log integral" />
    <testcase classname="integrators/quadrature" name="normal: error estimate below 0.03" />
    <testcase classname="integrators/quadrature" name="normal: mean" />
    <testcase classname="integrators/quadrature" name="normal: unknown mass" />
    <testcase classname="integrators/quadrature" name="normal: std" />
    <testcase classname="integrators/quadrature" name="normal: kurtosis" />
    <testcase classname="integrators/quadrature" name="normal: quantile within one standard deviation" />
    <testcase classname="integrators/quadrature" name="normal: step is 0.5 to 3 std" />
    <testcase classname="integrators/quadrature" name="Gumbel: log integral" />
    <testcase classname="integrators/quadrature" name="Gumbel: error estimate below 0.03" />
    <testcase classname="integrators/quadrature" name="Gumbel: mean" />
    <testcase classname="integrators/quadrature" name="Gumbel: unknown mass" />
    <testcase classname="integrators/quadrature" name="t: log integral" />
    <testcase classname="integrators/quadrature" name="t: error estimate below 0.03" />
    <testcase classname="integrators/quadrature" name="t: mean" />
    <testcase classname="integrators/quadrature" name="t: unknown mass" />
    <testcase classname="integrators/quadrature" name="Laplace: log integral" />
    <testcase classname="integrators/quadrature" name="Laplace: error estimate below 0.03" />
    <testcase classname="integrators/quadrature" name="Laplace: mean" />
    <testcase classname="integrators/quadrature" name="Laplace: unknown mass" />
    <testcase classname="integrators/quadrature" name="two modes: log integral" />
    <testcase classname="integrators/quadrature" name="NaN next to the peak gives unknown mass" />
    <testcase classname="integrators/quadrature" name="a zero integrand" />
  </testsuite>
  <testsuite name="integrators/bridge_sampling" time="0.61" tests="6" failures="0" skipped="0">
    <testcase classname="integrators/bridge_sampling" name="log ratio and overlap" />
    <testcase classname="integrators/bridge_sampling" name="estimates within 2 MCSE" />
    <testcase classname="integrators/bridge_sampling" name="standard deviation of the z-scores" />
    <testcase classname="integrators/bridge_sampling" name="MCSE at the limit of overlap" />
    <testcase classname="integrators/bridge_sampling" name="the source's part of the MCSE" />
    <testcase classname="integrators/bridge_sampling" name="MCSE if a precondition fails" />
  </testsuite>
  <testsuite name="integrators/laplace" time="0.01" tests="7" failures="0" skipped="0">
    <testcase classname="integrators/laplace" name="normal, initial scale 0.001" />
    <testcase classname="integrators/laplace" name="normal, initial scale 100" />
    <testcase classname="integrators/laplace" name="standardized squared norm" />
    <testcase classname="integrators/laplace" name="log-gamma modes, from values" />
    <testcase classname="integrators/laplace" name="log-gamma variances, from values" />
    <testcase classname="integrators/laplace" name="log-gamma modes, from gradients" />
    <testcase classname="integrators/laplace" name="log-gamma variances, from gradients" />
  </testsuite>
  <testsuite name="integrators/optimization" time="0.01" tests="6" failures="0" skipped="0">
    <testcase classname="integrators/optimization" name="maximizers, standardized" />
    <testcase classname="integrators/optimization" name="maxima" />
    <testcase classname="integrators/optimization" name="boundary of a support" />
    <testcase classname="integrators/optimization" name="sides of the boundary" />
    <testcase classname="integrators/optimization" name="Jacobian" />
    <testcase classname="integrators/optimization" name="inverse of an indefinite precision" />
  </testsuite>
  <testsuite name="integrators/mixture" time="0.01" tests="4" failures="0" skipped="0">
    <testcase classname="integrators/mixture" name="t log density, up to a constant" />
    <testcase classname="integrators/mixture" name="t radii" />
    <testcase classname="integrators/mixture" name="log mass of two modes" />
    <testcase classname="integrators/mixture" name="efficiency above 0.5" />
  </testsuite>
  <testsuite name="integrators/hmc" time="0.12" tests="8" failures="0" skipped="0">
    <testcase classname="integrators/hmc" name="metric" />
    <testcase classname="integrators/hmc" name="invariance: standardized mean" />
    <testcase classname="integrators/hmc" name="invariance: standardized covariance" />
    <testcase classname="integrators/hmc" name="acceptance above 0.99 with a small step" />
    <testcase classname="integrators/hmc" name="warmup: standardized mean" />
    <testcase classname="integrators/hmc" name="warmup: standardized covariance" />
    <testcase classname="integrators/hmc" name="tempering: standardized mean" />
    <testcase classname="integrators/hmc" name="tempering: standardized covariance" />
  </testsuite>
  <testsuite name="integrators/quadrature_errors" time="0.21" tests="19" failures="0" skipped="0">
    <testcase classname="integrators/quadrature_errors" name="normal: relative error at any step and offset" />
    <testcase classname="integrators/quadrature_errors" name="normal: mean error over the offsets" />
    <testcase classname="integrators/quadrature_errors" name="evaluations: quadrature of normal" />
    <testcase classname="integrators/quadrature_errors" name="Cauchy: relative error at any step and offset" />
    <testcase classname="integrators/quadrature_errors" name="Cauchy: mean error over the offsets" />
    <testcase classname="integrators/quadrature_errors" name="evaluations: quadrature of Cauchy" />
    <testcase classname="integrators/quadrature_errors" name="Gumbel: relative error at any step and offset" />
    <testcase classname="integrators/quadrature_errors" name="Gumbel: mean error over the offsets" />
    <testcase classname="integrators/quadrature_errors" name="evaluations: quadrature of Gumbel" />
    <testcase classname="integrators/quadrature_errors" name="Laplace: relative error at any step and offset" />
    <testcase classname="integrators/quadrature_errors" name="Laplace: mean error over the offsets" />
    <testcase classname="integrators/quadrature_errors" name="evaluations: quadrature of Laplace" />
    <testcase classname="integrators/quadrature_errors" name="step 1.4: log error estimate" />
    <testcase classname="integrators/quadrature_errors" name="step 1.4: recommended step" />
    <testcase classname="integrators/quadrature_errors" name="step 1.8: log error estimate" />
    <testcase classname="integrators/quadrature_errors" name="step 1.8: recommended step" />
    <testcase classname="integrators/quadrature_errors" name="unknown mass beyond 1" />
    <testcase classname="integrators/quadrature_errors" name="unknown mass beyond -1" />
    <testcase classname="integrators/quadrature_errors" name="a divergent integral has a large error" />
  </testsuite>
  <testsuite name="integrators/hard_optima" time="0.02" tests="21" failures="0" skipped="0">
    <testcase classname="integrators/hard_optima" name="kink: standardized mode and log scale" />
    <testcase classname="integrators/hard_optima" name="evaluations: Laplace approximation, kink" />
    <testcase classname="integrators/hard_optima" name="boundary: standardized mode and log scale" />
    <testcase classname="integrators/hard_optima" name="evaluations: Laplace approximation, boundary" />
    <testcase classname="integrators/hard_optima" name="convex start: standardized mode and log scale" />
    <testcase classname="integrators/hard_optima" name="evaluations: Laplace approximation, convex start" />
    <testcase classname="integrators/hard_optima" name="log-gamma: standardized mode and log scale" />
    <testcase classname="integrators/hard_optima" name="evaluations: Laplace approximation, log-gamma" />
    <testcase classname="integrators/hard_optima" name="convergence without and with a maximum" />
    <testcase classname="integrators/hard_optima" name="normal, gradient False" />
    <testcase classname="integrators/hard_optima" name="evaluations: batch of one normal, gradient False" />
    <testcase classname="integrators/hard_optima" name="t modes, gradient False" />
    <testcase classname="integrators/hard_optima" name="evaluations: batch of t densities, gradient False" />
    <testcase classname="integrators/hard_optima" name="normal, gradient True" />
    <testcase classname="integrators/hard_optima" name="evaluations: batch of one normal, gradient True" />
    <testcase classname="integrators/hard_optima" name="t modes, gradient True" />
    <testcase classname="integrators/hard_optima" name="evaluations: batch of t densities, gradient True" />
    <testcase classname="integrators/hard_optima" name="Rosenbrock's function" />
    <testcase classname="integrators/hard_optima" name="evaluations: L-BFGS" />
    <testcase classname="integrators/hard_optima" name="relative residual of 40 equations" />
    <testcase classname="integrators/hard_optima" name="conjugate gradients" />
  </testsuite>
  <testsuite name="integrators/adaptation" time="0.14" tests="14" failures="0" skipped="0">
    <testcase classname="integrators/adaptation" name="acceptance after adaptation" />
    <testcase classname="integrators/adaptation" name="evaluations: HMC" />
    <testcase classname="integrators/adaptation" name="warmup of mixing chains" />
    <testcase classname="integrators/adaptation" name="warmup of chains in separate modes" />
    <testcase classname="integrators/adaptation" name="the metric of degenerate draws" />
    <testcase classname="integrators/adaptation" name="ESS fraction of the first tempering steps" />
    <testcase classname="integrators/adaptation" name="temperatures" />
    <testcase classname="integrators/adaptation" name="evaluations: mixture for a curved density" />
    <testcase classname="integrators/adaptation" name="its inefficiency" />
    <testcase classname="integrators/adaptation" name="a narrow target: mean and scales" />
    <testcase classname="integrators/adaptation" name="its components" />
    <testcase classname="integrators/adaptation" name="its proportions" />
    <testcase classname="integrators/adaptation" name="its defensive component" />
    <testcase classname="integrators/adaptation" name="no mixture for a zero density" />
  </testsuite>
  <testsuite name="integrators/regressions" time="0.0" tests="4" failures="0" skipped="0">
    <testcase classname="integrators/regressions" name="cubic interpolation" />
    <testcase classname="integrators/regressions" name="sums with control variates" />
    <testcase classname="integrators/regressions" name="their residuals" />
    <testcase classname="integrators/regressions" name="the controls of a component" />
  </testsuite>
  <testsuite name="integrators/resampling" time="0.0" tests="6" failures="0" skipped="0">
    <testcase classname="integrators/resampling" name="systematic resampling of 10" />
    <testcase classname="integrators/resampling" name="systematic resampling of 30" />
    <testcase classname="integrators/resampling" name="stratified order is a permutation" />
    <testcase classname="integrators/resampling" name="draws per chain in its first 40" />
    <testcase classname="integrators/resampling" name="a draw without weight" />
    <testcase classname="integrators/resampling" name="farthest points" />
  </testsuite>
  <testsuite name="components/derivatives" time="0.19" tests="18" failures="0" skipped="0">
    <testcase classname="components/derivatives" name="P = 3, gradient True: gradient" />
    <testcase classname="components/derivatives" name="P = 3, gradient True: precision" />
    <testcase classname="components/derivatives" name="P = 3, gradient True: scores" />
    <testcase classname="components/derivatives" name="P = 3, gradient True: held-out gradient" />
    <testcase classname="components/derivatives" name="P = 3, gradient False: gradient" />
    <testcase classname="components/derivatives" name="P = 3, gradient False: precision" />
    <testcase classname="components/derivatives" name="P = 3, gradient False: scores" />
    <testcase classname="components/derivatives" name="P = 3, gradient False: held-out gradient" />
    <testcase classname="components/derivatives" name="P = 14, gradient True: gradient" />
    <testcase classname="components/derivatives" name="P = 14, gradient True: precision" />
    <testcase classname="components/derivatives" name="P = 14, gradient True: scores" />
    <testcase classname="components/derivatives" name="P = 14, gradient True: held-out gradient" />
    <testcase classname="components/derivatives" name="P = 14, gradient False: gradient" />
    <testcase classname="components/derivatives" name="P = 14, gradient False: precision" />
    <testcase classname="components/derivatives" name="P = 14, gradient False: scores" />
    <testcase classname="components/derivatives" name="P = 14, gradient False: held-out gradient" />
    <testcase classname="components/derivatives" name="a gradient for scores of rank 1, 14 and 45" />
    <testcase classname="components/derivatives" name="diagonal covariance of 101 parameters" />
  </testsuite>
  <testsuite name="components/directions" time="0.07" tests="5" failures="0" skipped="0">
    <testcase classname="components/directions" name="H^-1 g" />
    <testcase classname="components/directions" name="the axis with the largest score" />
    <testcase classname="components/directions" name="from the score at one point" />
    <testcase classname="components/directions" name="only the last direction moves the scale" />
    <testcase classname="components/directions" name="each group's own coordinates" />
  </testsuite>
  <testsuite name="components/conditional_directions" time="0.14" tests="8" failures="0" skipped="0">
    <testcase classname="components/conditional_directions" name="computed" />
    <testcase classname="components/conditional_directions" name="cached" />
    <testcase classname="components/conditional_directions" name="interpolated" />
    <testcase classname="components/conditional_directions" name="evaluations: conditional directions" />
    <testcase classname="components/conditional_directions" name="log density below the conditional mode" />
    <testcase classname="components/conditional_directions" name="by conjugate gradients" />
    <testcase classname="components/conditional_directions" name="evaluations: directions by conjugate gradients" />
    <testcase classname="components/conditional_directions" name="no conditional directions without scales" />
  </testsuite>
  <testsuite name="components/scale_detection" time="0.05" tests="7" failures="0" skipped="0">
    <testcase classname="components/scale_detection" name="centred" />
    <testcase classname="components/scale_detection" name="non-centred" />
    <testcase classname="components/scale_detection" name="regression" />
    <testcase classname="components/scale_detection" name="2 scales, 0 declared" />
    <testcase classname="components/scale_detection" name="2 scales, 1 declared" />
    <testcase classname="components/scale_detection" name="4 scales, 0 declared" />
    <testcase classname="components/scale_detection" name="4 scales, 3 declared" />
  </testsuite>
  <testsuite name="components/lines" time="0.15" tests="23" failures="0" skipped="0">
    <testcase classname="components/lines" name="first batch: mean of B / A over its exact value" />
    <testcase classname="components/lines" name="first batch: its standard deviation" />
    <testcase classname="components/lines" name="first batch: moments of the nodes" />
    <testcase classname="components/lines" name="first batch: errors and unknown mass" />
    <testcase classname="components/lines" name="evaluations: 100 lines, first batch" />
    <testcase classname="components/lines" name="with the previous grid: mean of B / A over its exact value" />
    <testcase classname="components/lines" name="with the previous grid: its standard deviation" />
    <testcase classname="components/lines" name="with the previous grid: moments of the nodes" />
    <testcase classname="components/lines" name="with the previous grid: errors and unknown mass" />
    <testcase classname="components/lines" name="evaluations: 100 lines, with the previous grid" />
    <testcase classname="components/lines" name="normal: heavy tail, separate peaks" />
    <testcase classname="components/lines" name="wide t: penalty, separate peaks" />
    <testcase classname="components/lines" name="wide t: penalty on an axis" />
    <testcase classname="components/lines" name="wide t: log ratio" />
    <testcase classname="components/lines" name="narrow t: penalty, separate peaks" />
    <testcase classname="components/lines" name="narrow t: penalty on an axis" />
    <testcase classname="components/lines" name="narrow t: log ratio" />
    <testcase classname="components/lines" name="wide normal: penalty, separate peaks" />
    <testcase classname="components/lines" name="wide normal: penalty on an axis" />
    <testcase classname="components/lines" name="wide normal: log ratio" />
    <testcase classname="components/lines" name="two peaks: penalty, separate peaks" />
    <testcase classname="components/lines" name="two peaks: penalty on an axis" />
    <testcase classname="components/lines" name="two peaks: log ratio" />
  </testsuite>
  <testsuite name="components/hard_lines" time="0.21" tests="7" failures="0" skipped="0">
    <testcase classname="components/hard_lines" name="two peaks: elpd and MCSE" />
    <testcase classname="components/hard_lines" name="two peaks are left to a cheaper estimator" />
    <testcase classname="components/hard_lines" name="an improper density has a quadrature error" />
    <testcase classname="components/hard_lines" name="the first candidate for 1 own coordinates" />
    <testcase classname="components/hard_lines" name="the first candidate for 2 own coordinates" />
    <testcase classname="components/hard_lines" name="the first candidate for 12 own coordinates" />
    <testcase classname="components/hard_lines" name="the first candidate for 13 own coordinates" />
  </testsuite>
  <testsuite name="components/subspace" time="0.27" tests="5" failures="0" skipped="0">
    <testcase classname="components/subspace" name="two coordinates: mean of B / A over its exact value" />
    <testcase classname="components/subspace" name="two coordinates: its standard deviation" />
    <testcase classname="components/subspace" name="two coordinates: moments of the nodes" />
    <testcase classname="components/subspace" name="two coordinates: errors and unknown mass" />
    <testcase classname="components/subspace" name="evaluations: 300 subspaces" />
  </testsuite>
  <testsuite name="components/line_bridge" time="0.69" tests="8" failures="0" skipped="0">
    <testcase classname="components/line_bridge" name="elpd" />
    <testcase classname="components/line_bridge" name="MCSE" />
    <testcase classname="components/line_bridge" name="ESS of each draw, r_eff and unknown mass" />
    <testcase classname="components/line_bridge" name="from 26 lines: elpd" />
    <testcase classname="components/line_bridge" name="from 26 lines: MCSE" />
    <testcase classname="components/line_bridge" name="from 26 lines: final number" />
    <testcase classname="components/line_bridge" name="size of the extended sample" />
    <testcase classname="components/line_bridge" name="its medians, standardized" />
  </testsuite>
  <testsuite name="components/effect_ratios" time="0.33" tests="12" failures="0" skipped="0">
    <testcase classname="components/effect_ratios" name="own coordinates" />
    <testcase classname="components/effect_ratios" name="none for 7 splits" />
    <testcase classname="components/effect_ratios" name="splits with 1, 2 and 13 effects" />
    <testcase classname="components/effect_ratios" name="mean ratio times the marginal likelihood" />
    <testcase classname="components/effect_ratios" name="its standard deviation" />
    <testcase classname="components/effect_ratios" name="prior means" />
    <testcase classname="components/effect_ratios" name="prior covariances" />
    <testcase classname="components/effect_ratios" name="prior means, if the model omits terms" />
    <testcase classname="components/effect_ratios" name="dependent terms: fraction of accepted draws" />
    <testcase classname="components/effect_ratios" name="a non-normal prior: fraction of accepted draws" />
    <testcase classname="components/effect_ratios" name="an improper prior: fraction of accepted draws" />
    <testcase classname="components/effect_ratios" name="effects of other splits: fraction of accepted draws" />
  </testsuite>
  <testsuite name="components/effect_estimates" time="0.42" tests="15" failures="0" skipped="0">
    <testcase classname="components/effect_estimates" name="accepted splits: all" />
    <testcase classname="components/effect_estimates" name="accepted splits: no gradient" />
    <testcase classname="components/effect_estimates" name="accepted splits: a non-normal prior" />
    <testcase classname="components/effect_estimates" name="accepted splits: a hazard" />
    <testcase classname="components/effect_estimates" name="accepted splits: a high ratio at a probe" />
    <testcase classname="components/effect_estimates" name="accepted splits: an outlier" />
    <testcase classname="components/effect_estimates" name="moments of the held-out effects" />
    <testcase classname="components/effect_estimates" name="different outcomes: errors in MCSE" />
    <testcase classname="components/effect_estimates" name="different outcomes: MCSE" />
    <testcase classname="components/effect_estimates" name="different outcomes: method" />
    <testcase classname="components/effect_estimates" name="evaluations: effects of different outcomes" />
    <testcase classname="components/effect_estimates" name="equal outcomes: errors in MCSE" />
    <testcase classname="components/effect_estimates" name="equal outcomes: MCSE" />
    <testcase classname="components/effect_estimates" name="equal outcomes: method" />
    <testcase classname="components/effect_estimates" name="evaluations: effects of equal outcomes" />
  </testsuite>
  <testsuite name="components/stopping" time="0.02" tests="7" failures="0" skipped="0">
    <testcase classname="components/stopping" name="nearly constant ratios" />
    <testcase classname="components/stopping" name="an sd of 0.2" />
    <testcase classname="components/stopping" name="a target ESS" />
    <testcase classname="components/stopping" name="a quadrature error" />
    <testcase classname="components/stopping" name="an unreachable target" />
    <testcase classname="components/stopping" name="a heavy tail" />
    <testcase classname="components/stopping" name="failed integrals" />
  </testsuite>
  <testsuite name="components/pilot" time="0.05" tests="13" failures="0" skipped="0">
    <testcase classname="components/pilot" name="a good first candidate" />
    <testcase classname="components/pilot" name="without stopping early" />
    <testcase classname="components/pilot" name="a fair first candidate" />
    <testcase classname="components/pilot" name="a penalty" />
    <testcase classname="components/pilot" name="a small penalty" />
    <testcase classname="components/pilot" name="a missed tail" />
    <testcase classname="components/pilot" name="poor candidates" />
    <testcase classname="components/pilot" name="in 8 dimensions" />
    <testcase classname="components/pilot" name="failed integrals" />
    <testcase classname="components/pilot" name="sd with an influential draw" />
    <testcase classname="components/pilot" name="probe 3.9 higher, deficit 0" />
    <testcase classname="components/pilot" name="probe 4.1 higher, deficit 5" />
    <testcase classname="components/pilot" name="probe 9 higher, deficit 5.1" />
  </testsuite>
  <testsuite name="components/ratio_summary" time="0.03" tests="6" failures="0" skipped="0">
    <testcase classname="components/ratio_summary" name="elpd, r_eff, ESS, unknown mass and k" />
    <testcase classname="components/ratio_summary" name="quadrature error" />
    <testcase classname="components/ratio_summary" name="MCSE over the sampling error" />
    <testcase classname="components/ratio_summary" name="19 of 400 infinite ratios" />
    <testcase classname="components/ratio_summary" name="21 of 400 infinite ratios" />
    <testcase classname="components/ratio_summary" name="MCSE if one ratio has half the weight" />
  </testsuite>
  <testsuite name="components/mixture_summary" time="0.24" tests="10" failures="0" skipped="0">
    <testcase classname="components/mixture_summary" name="mean and sd of the z-scores" />
    <testcase classname="components/mixture_summary" name="sizes without a target" />
    <testcase classname="components/mixture_summary" name="size that reaches a target MCSE" />
    <testcase classname="components/mixture_summary" name="ESS and r_eff" />
    <testcase classname="components/mixture_summary" name="mean of the sample" />
    <testcase classname="components/mixture_summary" name="unknown mass" />
    <testcase classname="components/mixture_summary" name="bounded weights have no tail" />
    <testcase classname="components/mixture_summary" name="size of an extended sample" />
    <testcase classname="components/mixture_summary" name="target ESS" />
    <testcase classname="components/mixture_summary" name="a zero density" />
  </testsuite>
  <testsuite name="components/near_hazards" time="0.1" tests="16" failures="0" skipped="0">
    <testcase classname="components/near_hazards" name="flat" />
    <testcase classname="components/near_hazards" name="boundary above" />
    <testcase classname="components/near_hazards" name="boundary above: the probe is beyond the draws" />
    <testcase classname="components/near_hazards" name="boundary below" />
    <testcase classname="components/near_hazards" name="boundary below: the probe is beyond the draws" />
    <testcase classname="components/near_hazards" name="NaN below" />
    <testcase classname="components/near_hazards" name="NaN below: the probe is beyond the draws" />
    <testcase classname="components/near_hazards" name="steep decrease" />
    <testcase classname="components/near_hazards" name="steep decrease: the probe is beyond the draws" />
    <testcase classname="components/near_hazards" name="shallow decrease" />
    <testcase classname="components/near_hazards" name="underflow" />
    <testcase classname="components/near_hazards" name="underflow: the probe is beyond the draws" />
    <testcase classname="components/near_hazards" name="the boundary of the parameters' domain" />
    <testcase classname="components/near_hazards" name="a boundary opposite the tail" />
    <testcase classname="components/near_hazards" name="a log ratio of 5.5 along an axis" />
    <testcase classname="components/near_hazards" name="a log ratio of 3.9 along an axis" />
  </testsuite>
  <testsuite name="components/mode_hazards" time="1.76" tests="31" failures="0" skipped="0">
    <testcase classname="components/mode_hazards" name="an effect of 0.0034" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0034: modes" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0026" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0026: modes" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0034 through the slope" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0034 through the slope: modes" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0026 through the slope" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0026 through the slope: modes" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0034 through the leverage" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0034 through the leverage: modes" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0026 through the leverage" />
    <testcase classname="components/mode_hazards" name="an effect of 0.0026 through the leverage: modes" />
    <testcase classname="components/mode_hazards" name="a leverage of 1" />
    <testcase classname="components/mode_hazards" name="a leverage of 1: modes" />
    <testcase classname="components/mode_hazards" name="a negative effect" />
    <testcase classname="components/mode_hazards" name="a negative effect: modes" />
    <testcase classname="components/mode_hazards" name="a symmetric copy" />
    <testcase classname="components/mode_hazards" name="a symmetric copy: modes" />
    <testcase classname="components/mode_hazards" name="a visited mode" />
    <testcase classname="components/mode_hazards" name="a visited mode: modes" />
    <testcase classname="components/mode_hazards" name="a visited mode, for a selected split" />
    <testcase classname="components/mode_hazards" name="a visited mode, for a selected split: modes" />
    <testcase classname="components/mode_hazards" name="too few visits" />
    <testcase classname="components/mode_hazards" name="too few visits: modes" />
    <testcase classname="components/mode_hazards" name="too few visits for its mass" />
    <testcase classname="components/mode_hazards" name="too few visits for its mass: modes" />
    <testcase classname="components/mode_hazards" name="a light mode with a large gain" />
    <testcase classname="components/mode_hazards" name="a light mode with a large gain: modes" />
    <testcase classname="components/mode_hazards" name="a negligible mode is dropped" />
    <testcase classname="components/mode_hazards" name="a mode of the held-out density alone" />
    <testcase classname="components/mode_hazards" name="distance from it to the nearest probe" />
  </testsuite>
  <testsuite name="components/concavity" time="0.5" tests="9" failures="0" skipped="0">
    <testcase classname="components/concavity" name="normal" />
    <testcase classname="components/concavity" name="linear pieces" />
    <testcase classname="components/concavity" name="a heavy-tailed term" />
    <testcase classname="components/concavity" name="a heavy-tailed prior" />
    <testcase classname="components/concavity" name="a term with one heavy tail" />
    <testcase classname="components/concavity" name="a slightly convex term" />
    <testcase classname="components/concavity" name="a convex term, as in a refit" />
    <testcase classname="components/concavity" name="a convex term and a heavy-tailed density" />
    <testcase classname="components/concavity" name="a second mode of a scale" />
  </testsuite>
  <testsuite name="components/mode_search" time="0.46" tests="15" failures="0" skipped="0">
    <testcase classname="components/mode_search" name="16 combinations of two wells" />
    <testcase classname="components/mode_search" name="16 combinations of a spike and a slab" />
    <testcase classname="components/mode_search" name="slabs from the spike" />
    <testcase classname="components/mode_search" name="a narrow mode at the opposite sign" />
    <testcase classname="components/mode_search" name="a spike where every location is 0" />
    <testcase classname="components/mode_search" name="regression: modes and hazards" />
    <testcase classname="components/mode_search" name="evaluations: hazards of regression" />
    <testcase classname="components/mode_search" name="latent effects: modes and hazards" />
    <testcase classname="components/mode_search" name="evaluations: hazards of latent effects" />
    <testcase classname="components/mode_search" name="modes with mass" />
    <testcase classname="components/mode_search" name="log10 of the largest distance of a location" />
    <testcase classname="components/mode_search" name="log10 of the median distance" />
    <testcase classname="components/mode_search" name="a fixed scale keeps a draw's value" />
    <testcase classname="components/mode_search" name="the largest distance of a scale" />
    <testcase classname="components/mode_search" name="the fraction of starts that move each coordinate" />
  </testsuite>
  <testsuite name="refinement/line" time="0.15" tests="7" failures="0" skipped="0">
    <testcase classname="refinement/line" name="elpd_loo" />
    <testcase classname="refinement/line" name="n_unreliable" />
    <testcase classname="refinement/line" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/line" name="evaluations: line" />
    <testcase classname="refinement/line" name="method" />
    <testcase classname="refinement/line" name="MCSE" />
    <testcase classname="refinement/line" name="r_eff is in (0, 1], and ESS above 1" />
  </testsuite>
  <testsuite name="refinement/conditional_line" time="0.42" tests="7" failures="0" skipped="0">
    <testcase classname="refinement/conditional_line" name="elpd_loo" />
    <testcase classname="refinement/conditional_line" name="n_unreliable" />
    <testcase classname="refinement/conditional_line" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/conditional_line" name="evaluations: conditional_line" />
    <testcase classname="refinement/conditional_line" name="method" />
    <testcase classname="refinement/conditional_line" name="MCSE" />
    <testcase classname="refinement/conditional_line" name="r_eff is in (0, 1], and ESS above 1" />
  </testsuite>
  <testsuite name="refinement/subspace" time="0.25" tests="7" failures="0" skipped="0">
    <testcase classname="refinement/subspace" name="elpd_loo" />
    <testcase classname="refinement/subspace" name="n_unreliable" />
    <testcase classname="refinement/subspace" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/subspace" name="evaluations: subspace" />
    <testcase classname="refinement/subspace" name="method" />
    <testcase classname="refinement/subspace" name="MCSE" />
    <testcase classname="refinement/subspace" name="r_eff is in (0, 1], and ESS above 1" />
  </testsuite>
  <testsuite name="refinement/mixture" time="0.94" tests="7" failures="0" skipped="0">
    <testcase classname="refinement/mixture" name="elpd_loo" />
    <testcase classname="refinement/mixture" name="n_unreliable" />
    <testcase classname="refinement/mixture" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/mixture" name="evaluations: mixture" />
    <testcase classname="refinement/mixture" name="method" />
    <testcase classname="refinement/mixture" name="MCSE" />
    <testcase classname="refinement/mixture" name="r_eff is in (0, 1], and ESS above 1" />
  </testsuite>
  <testsuite name="refinement/collapsed" time="0.29" tests="7" failures="0" skipped="0">
    <testcase classname="refinement/collapsed" name="elpd_loo" />
    <testcase classname="refinement/collapsed" name="n_unreliable" />
    <testcase classname="refinement/collapsed" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/collapsed" name="evaluations: collapsed" />
    <testcase classname="refinement/collapsed" name="method" />
    <testcase classname="refinement/collapsed" name="MCSE" />
    <testcase classname="refinement/collapsed" name="r_eff is in (0, 1], and ESS above 1" />
  </testsuite>
  <testsuite name="refinement/bridge" time="0.6" tests="7" failures="0" skipped="0">
    <testcase classname="refinement/bridge" name="elpd_loo" />
    <testcase classname="refinement/bridge" name="n_unreliable" />
    <testcase classname="refinement/bridge" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/bridge" name="evaluations: bridge" />
    <testcase classname="refinement/bridge" name="method" />
    <testcase classname="refinement/bridge" name="MCSE" />
    <testcase classname="refinement/bridge" name="r_eff is in (0, 1], and ESS above 1" />
  </testsuite>
  <testsuite name="refinement/lone_logits" time="0.28" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/lone_logits" name="elpd_loo" />
    <testcase classname="refinement/lone_logits" name="n_unreliable" />
    <testcase classname="refinement/lone_logits" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/lone_logits" name="evaluations: lone_logits" />
  </testsuite>
  <testsuite name="refinement/student_t_two_lines" time="0.62" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/student_t_two_lines" name="elpd_loo" />
    <testcase classname="refinement/student_t_two_lines" name="n_unreliable" />
    <testcase classname="refinement/student_t_two_lines" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/student_t_two_lines" name="evaluations: student_t_two_lines" />
  </testsuite>
  <testsuite name="refinement/spike_and_slab" time="0.17" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/spike_and_slab" name="elpd_loo" />
    <testcase classname="refinement/spike_and_slab" name="n_unreliable" />
    <testcase classname="refinement/spike_and_slab" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/spike_and_slab" name="evaluations: spike_and_slab" />
  </testsuite>
  <testsuite name="refinement/change_point" time="0.96" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/change_point" name="elpd_loo" />
    <testcase classname="refinement/change_point" name="n_unreliable" />
    <testcase classname="refinement/change_point" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/change_point" name="evaluations: change_point" />
  </testsuite>
  <testsuite name="refinement/gumbel_maxima" time="0.8" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/gumbel_maxima" name="elpd_loo" />
    <testcase classname="refinement/gumbel_maxima" name="n_unreliable" />
    <testcase classname="refinement/gumbel_maxima" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/gumbel_maxima" name="evaluations: gumbel_maxima" />
  </testsuite>
  <testsuite name="refinement/horseshoe_means" time="1.81" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/horseshoe_means" name="elpd_loo" />
    <testcase classname="refinement/horseshoe_means" name="n_unreliable" />
    <testcase classname="refinement/horseshoe_means" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/horseshoe_means" name="evaluations: horseshoe_means" />
  </testsuite>
  <testsuite name="refinement/local_level" time="1.12" tests="4" failures="0" skipped="0">
    <testcase classname="refinement/local_level" name="elpd_loo" />
    <testcase classname="refinement/local_level" name="n_unreliable" />
    <testcase classname="refinement/local_level" name="error of a refined value, in MCSE" />
    <testcase classname="refinement/local_level" name="evaluations: local_level" />
  </testsuite>
  <testsuite name="refinement/support" time="0.88" tests="10" failures="0" skipped="0">
    <testcase classname="refinement/support" name="callbacks: reliable" />
    <testcase classname="refinement/support" name="callbacks: warning" />
    <testcase classname="refinement/support" name="unknown mass 0.005: reliable" />
    <testcase classname="refinement/support" name="unknown mass 0.005: imputed over exact" />
    <testcase classname="refinement/support" name="unknown mass 0.06: reliable" />
    <testcase classname="refinement/support" name="unknown mass 0.06: imputed over exact" />
    <testcase classname="refinement/support" name="callbacks: reliable in kfold" />
    <testcase classname="refinement/support" name="callbacks: warning of kfold" />
    <testcase classname="refinement/support" name="Stan: elpd_loo" />
    <testcase classname="refinement/support" name="Stan: warnings" />
  </testsuite>
  <testsuite name="refinement/hidden_mode" time="0.13" tests="3" failures="0" skipped="0">
    <testcase classname="refinement/hidden_mode" name="warning" />
    <testcase classname="refinement/hidden_mode" name="flagged values keep PSIS" />
    <testcase classname="refinement/hidden_mode" name="wrong yet reliable" />
  </testsuite>
  <testsuite name="truth/outlier" time="0.51" tests="2" failures="0" skipped="0">
    <testcase classname="truth/outlier" name="the default's pointwise elpd_loo, by seed" />
    <testcase classname="truth/outlier" name="the default's total elpd_loo, by seed" />
  </testsuite>
  <testsuite name="truth/centred" time="1.53" tests="2" failures="0" skipped="0">
    <testcase classname="truth/centred" name="the default's pointwise elpd_loo, by seed" />
    <testcase classname="truth/centred" name="the default's total elpd_loo, by seed" />
  </testsuite>
  <testsuite name="truth/non_centred" time="1.56" tests="2" failures="0" skipped="0">
    <testcase classname="truth/non_centred" name="the default's pointwise elpd_loo, by seed" />
    <testcase classname="truth/non_centred" name="the default's total elpd_loo, by seed" />
  </testsuite>
  <testsuite name="truth/wide" time="1.2" tests="2" failures="0" skipped="0">
    <testcase classname="truth/wide" name="the default's pointwise elpd_loo, by seed" />
    <testcase classname="truth/wide" name="the default's total elpd_loo, by seed" />
  </testsuite>
  <testsuite name="truth/groups" time="1.65" tests="2" failures="0" skipped="0">
    <testcase classname="truth/groups" name="the default's pointwise elpd_loo, by seed" />
    <testcase classname="truth/groups" name="the default's total elpd_loo, by seed" />
  </testsuite>
  <testsuite name="truth/seed" time="0.59" tests="3" failures="0" skipped="0">
    <testcase classname="truth/seed" name="pointwise elpd_loo, by seed" />
    <testcase classname="truth/seed" name="pointwise elpd_loo with the same seed" />
    <testcase classname="truth/seed" name="another seed changes the result" />
  </testsuite>
  <testsuite name="truth/calibration" time="3.9" tests="1" failures="0" skipped="0">
    <testcase classname="truth/calibration" name="refined values within 2 MCSE of the truth" />
  </testsuite>
  <testsuite name="generated/callbacks" time="8.86" tests="5" failures="0" skipped="0">
    <testcase classname="generated/callbacks" name="problems on which loo raises" />
    <testcase classname="generated/callbacks" name="reliable pointwise elpd_loo" />
    <testcase classname="generated/callbacks" name="flagged values from converged draws" />
    <testcase classname="generated/callbacks" name="reliable values beyond 2 MCSE" />
    <testcase classname="generated/callbacks" name="refined totals beyond 2 MCSE" />
  </testsuite>
  <testsuite name="generated/stan" time="0.82" tests="3" failures="0" skipped="0">
    <testcase classname="generated/stan" name="problems on which loo raises" />
    <testcase classname="generated/stan" name="reliable pointwise elpd_loo" />
    <testcase classname="generated/stan" name="flagged values from converged draws" />
  </testsuite>
  <testsuite name="generated/pymc" time="1.49" tests="3" failures="0" skipped="0">
    <testcase classname="generated/pymc" name="problems on which loo raises" />
    <testcase classname="generated/pymc" name="reliable pointwise elpd_loo" />
    <testcase classname="generated/pymc" name="flagged values from converged draws" />
  </testsuite>
  <testsuite name="generated/numpyro" time="5.84" tests="3" failures="0" skipped="0">
    <testcase classname="generated/numpyro" name="problems on which loo raises" />
    <testcase classname="generated/numpyro" name="reliable pointwise elpd_loo" />
    <testcase classname="generated/numpyro" name="flagged values from converged draws" />
  </testsuite>
  <testsuite name="schemes/kfold_outlier" time="1.63" tests="9" failures="0" skipped="0">
    <testcase classname="schemes/kfold_outlier" name="pointwise elpd_kfold" />
    <testcase classname="schemes/kfold_outlier" name="elpd_kfold" />
    <testcase classname="schemes/kfold_outlier" name="SE of elpd_kfold" />
    <testcase classname="schemes/kfold_outlier" name="unreliable values" />
    <testcase classname="schemes/kfold_outlier" name="values and total within 4 MCSE" />
    <testcase classname="schemes/kfold_outlier" name="pointwise p_kfold" />
    <testcase classname="schemes/kfold_outlier" name="p_kfold and its SE" />
    <testcase classname="schemes/kfold_outlier" name="n_refits" />
    <testcase classname="schemes/kfold_outlier" name="each class is balanced" />
  </testsuite>
  <testsuite name="schemes/kfold_modes" time="1.68" tests="9" failures="0" skipped="0">
    <testcase classname="schemes/kfold_modes" name="pointwise elpd_kfold" />
    <testcase classname="schemes/kfold_modes" name="elpd_kfold" />
    <testcase classname="schemes/kfold_modes" name="SE of elpd_kfold" />
    <testcase classname="schemes/kfold_modes" name="unreliable values" />
    <testcase classname="schemes/kfold_modes" name="values and total within 4 MCSE" />
    <testcase classname="schemes/kfold_modes" name="pointwise p_kfold" />
    <testcase classname="schemes/kfold_modes" name="p_kfold and its SE" />
    <testcase classname="schemes/kfold_modes" name="n_refits" />
    <testcase classname="schemes/kfold_modes" name="each class is balanced" />
  </testsuite>
  <testsuite name="schemes/kfold_groups" time="8.24" tests="9" failures="0" skipped="0">
    <testcase classname="schemes/kfold_groups" name="pointwise elpd_kfold" />
    <testcase classname="schemes/kfold_groups" name="elpd_kfold" />
    <testcase classname="schemes/kfold_groups" name="SE of elpd_kfold" />
    <testcase classname="schemes/kfold_groups" name="unreliable values" />
    <testcase classname="schemes/kfold_groups" name="values and total within 4 MCSE" />
    <testcase classname="schemes/kfold_groups" name="pointwise p_kfold" />
    <testcase classname="schemes/kfold_groups" name="p_kfold and its SE" />
    <testcase classname="schemes/kfold_groups" name="n_refits" />
    <testcase classname="schemes/kfold_groups" name="each group is whole" />
  </testsuite>
  <testsuite name="schemes/lfo_lags" time="1.14" tests="9" failures="0" skipped="0">
    <testcase classname="schemes/lfo_lags" name="pointwise elpd_lfo" />
    <testcase classname="schemes/lfo_lags" name="elpd_lfo" />
    <testcase classname="schemes/lfo_lags" name="SE of elpd_lfo" />
    <testcase classname="schemes/lfo_lags" name="unreliable values" />
    <testcase classname="schemes/lfo_lags" name="values and total within 4 MCSE" />
    <testcase classname="schemes/lfo_lags" name="labels" />
    <testcase classname="schemes/lfo_lags" name="dimension" />
    <testcase classname="schemes/lfo_lags" name="settings" />
    <testcase classname="schemes/lfo_lags" name="at most one refit a step" />
  </testsuite>
  <testsuite name="schemes/lfo_states" time="0.79" tests="9" failures="0" skipped="0">
    <testcase classname="schemes/lfo_states" name="pointwise elpd_lfo" />
    <testcase classname="schemes/lfo_states" name="elpd_lfo" />
    <testcase classname="schemes/lfo_states" name="SE of elpd_lfo" />
    <testcase classname="schemes/lfo_states" name="unreliable values" />
    <testcase classname="schemes/lfo_states" name="values and total within 4 MCSE" />
    <testcase classname="schemes/lfo_states" name="labels" />
    <testcase classname="schemes/lfo_states" name="dimension" />
    <testcase classname="schemes/lfo_states" name="settings" />
    <testcase classname="schemes/lfo_states" name="at most one refit a step" />
  </testsuite>
  <testsuite name="schemes/kfold_options" time="0.61" tests="7" failures="0" skipped="0">
    <testcase classname="schemes/kfold_options" name="elpd with every option" />
    <testcase classname="schemes/kfold_options" name="influence_pareto_k" />
    <testcase classname="schemes/kfold_options" name="metadata" />
    <testcase classname="schemes/kfold_options" name="saved result and target" />
    <testcase classname="schemes/kfold_options" name="total_mcse" />
    <testcase classname="schemes/kfold_options" name="elpd after a timeout" />
    <testcase classname="schemes/kfold_options" name="reliable after a timeout" />
  </testsuite>
  <testsuite name="schemes/lfo_options" time="0.27" tests="7" failures="0" skipped="0">
    <testcase classname="schemes/lfo_options" name="elpd with every option" />
    <testcase classname="schemes/lfo_options" name="influence_pareto_k" />
    <testcase classname="schemes/lfo_options" name="metadata" />
    <testcase classname="schemes/lfo_options" name="saved result and target" />
    <testcase classname="schemes/lfo_options" name="total_mcse" />
    <testcase classname="schemes/lfo_options" name="elpd after a timeout" />
    <testcase classname="schemes/lfo_options" name="reliable after a timeout" />
  </testsuite>
  <testsuite name="schemes/averages" time="0.1" tests="4" failures="0" skipped="0">
    <testcase classname="schemes/averages" name="r_eff, MCSE, ESS, k, and k of a tail with weight" />
    <testcase classname="schemes/averages" name="precise" />
    <testcase classname="schemes/averages" name="constant and zero likelihoods" />
    <testcase classname="schemes/averages" name="sizes of grouped folds" />
  </testsuite>
  <testsuite name="schemes/samplers" time="0.53" tests="9" failures="0" skipped="0">
    <testcase classname="schemes/samplers" name="evaluations: refit by mixture" />
    <testcase classname="schemes/samplers" name="mixture: chains, success, size and ESS" />
    <testcase classname="schemes/samplers" name="mixture: mean and covariance" />
    <testcase classname="schemes/samplers" name="evaluations: refit by HMC" />
    <testcase classname="schemes/samplers" name="HMC: chains, success, size and ESS" />
    <testcase classname="schemes/samplers" name="HMC: mean and covariance" />
    <testcase classname="schemes/samplers" name="the refit of loo: hazards" />
    <testcase classname="schemes/samplers" name="the refit of loo" />
    <testcase classname="schemes/samplers" name="evaluations: the refit of loo" />
  </testsuite>
  <testsuite name="schemes/folds_groups" time="0.52" tests="6" failures="0" skipped="0">
    <testcase classname="schemes/folds_groups" name="elpd_kfold" />
    <testcase classname="schemes/folds_groups" name="error in MCSE" />
    <testcase classname="schemes/folds_groups" name="MCSE" />
    <testcase classname="schemes/folds_groups" name="total MCSE over the sum of the pointwise ones" />
    <testcase classname="schemes/folds_groups" name="n_unreliable" />
    <testcase classname="schemes/folds_groups" name="evaluations: kfold with groups" />
  </testsuite>
  <testsuite name="schemes/folds_funnel" time="0.88" tests="6" failures="0" skipped="0">
    <testcase classname="schemes/folds_funnel" name="elpd_kfold" />
    <testcase classname="schemes/folds_funnel" name="error in MCSE" />
    <testcase classname="schemes/folds_funnel" name="MCSE" />
    <testcase classname="schemes/folds_funnel" name="total MCSE over the sum of the pointwise ones" />
    <testcase classname="schemes/folds_funnel" name="n_unreliable" />
    <testcase classname="schemes/folds_funnel" name="evaluations: kfold with funnel" />
  </testsuite>
  <testsuite name="schemes/folds_exclusion" time="0.4" tests="6" failures="0" skipped="0">
    <testcase classname="schemes/folds_exclusion" name="elpd_kfold" />
    <testcase classname="schemes/folds_exclusion" name="error in MCSE" />
    <testcase classname="schemes/folds_exclusion" name="MCSE" />
    <testcase classname="schemes/folds_exclusion" name="total MCSE over the sum of the pointwise ones" />
    <testcase classname="schemes/folds_exclusion" name="n_unreliable" />
    <testcase classname="schemes/folds_exclusion" name="evaluations: kfold with exclusion" />
  </testsuite>
  <testsuite name="schemes/folds_joint_likelihood" time="0.11" tests="6" failures="0" skipped="0">
    <testcase classname="schemes/folds_joint_likelihood" name="elpd_kfold" />
    <testcase classname="schemes/folds_joint_likelihood" name="error in MCSE" />
    <testcase classname="schemes/folds_joint_likelihood" name="MCSE" />
    <testcase classname="schemes/folds_joint_likelihood" name="total MCSE over the sum of the pointwise ones" />
    <testcase classname="schemes/folds_joint_likelihood" name="n_unreliable" />
    <testcase classname="schemes/folds_joint_likelihood" name="evaluations: kfold with joint_likelihood" />
  </testsuite>
  <testsuite name="schemes/chain_rounds" time="0.35" tests="4" failures="0" skipped="0">
    <testcase classname="schemes/chain_rounds" name="ESS of round 1" />
    <testcase classname="schemes/chain_rounds" name="ESS of round 2" />
    <testcase classname="schemes/chain_rounds" name="each round is at least twice as long" />
    <testcase classname="schemes/chain_rounds" name="gradients" />
  </testsuite>
  <testsuite name="schemes/outlier_mode_1" time="0.25" tests="2" failures="0" skipped="0">
    <testcase classname="schemes/outlier_mode_1" name="elpd_kfold" />
    <testcase classname="schemes/outlier_mode_1" name="reliable, and integrated" />
  </testsuite>
  <testsuite name="schemes/outlier_mode_13" time="0.61" tests="2" failures="0" skipped="0">
    <testcase classname="schemes/outlier_mode_13" name="elpd_kfold" />
    <testcase classname="schemes/outlier_mode_13" name="reliable, and integrated" />
  </testsuite>
  <testsuite name="schemes/total_error" time="0.28" tests="4" failures="0" skipped="0">
    <testcase classname="schemes/total_error" name="precise averages are kept" />
    <testcase classname="schemes/total_error" name="total MCSE" />
    <testcase classname="schemes/total_error" name="correlated values are integrated" />
    <testcase classname="schemes/total_error" name="total MCSE of correlated values" />
  </testsuite>
  <testsuite name="schemes/improper" time="0.1" tests="2" failures="0" skipped="0">
    <testcase classname="schemes/improper" name="total MCSE" />
    <testcase classname="schemes/improper" name="improper posterior: reliable" />
  </testsuite>
  <testsuite name="schemes/reweighting" time="0.46" tests="10" failures="0" skipped="0">
    <testcase classname="schemes/reweighting" name="stationary: elpd_lfo" />
    <testcase classname="schemes/reweighting" name="stationary: error in MCSE" />
    <testcase classname="schemes/reweighting" name="stationary: MCSE" />
    <testcase classname="schemes/reweighting" name="stationary: n_refits and flags" />
    <testcase classname="schemes/reweighting" name="evaluations: lfo, stationary" />
    <testcase classname="schemes/reweighting" name="change of mean: elpd_lfo" />
    <testcase classname="schemes/reweighting" name="change of mean: error in MCSE" />
    <testcase classname="schemes/reweighting" name="change of mean: MCSE" />
    <testcase classname="schemes/reweighting" name="change of mean: n_refits and flags" />
    <testcase classname="schemes/reweighting" name="evaluations: lfo, change of mean" />
  </testsuite>
  <testsuite name="schemes/outliers" time="0.02" tests="8" failures="0" skipped="0">
    <testcase classname="schemes/outliers" name="P = 1, multimodal False: terms" />
    <testcase classname="schemes/outliers" name="P = 1, multimodal True: terms" />
    <testcase classname="schemes/outliers" name="P = 1: the term is high at its probes" />
    <testcase classname="schemes/outliers" name="P = 1: the first probe is the best" />
    <testcase classname="schemes/outliers" name="P = 2, multimodal False: terms" />
    <testcase classname="schemes/outliers" name="P = 2, multimodal True: terms" />
    <testcase classname="schemes/outliers" name="P = 2: the term is high at its probes" />
    <testcase classname="schemes/outliers" name="P = 2: the first probe is the best" />
  </testsuite>
  <testsuite name="schemes/subsampling" time="0.07" tests="8" failures="0" skipped="0">
    <testcase classname="schemes/subsampling" name="observations: sampled elpd_loo" />
    <testcase classname="schemes/subsampling" name="observations: error of the approximation, in p_waic" />
    <testcase classname="schemes/subsampling" name="groups: sampled elpd_loo" />
    <testcase classname="schemes/subsampling" name="groups: error of the approximation, in p_waic" />
    <testcase classname="schemes/subsampling" name="every observation" />
    <testcase classname="schemes/subsampling" name="every observation: label" />
    <testcase classname="schemes/subsampling" name="read in blocks" />
    <testcase classname="schemes/subsampling" name="a reflected draw outside the support" />
  </testsuite>
  <testsuite name="r_schemes/kfold" time="0.19" tests="5" failures="0" skipped="0">
    <testcase classname="r_schemes/kfold" name="pointwise elpd_kfold" />
    <testcase classname="r_schemes/kfold" name="pointwise kfoldic" />
    <testcase classname="r_schemes/kfold" name="elpd_kfold and its SE" />
    <testcase classname="r_schemes/kfold" name="kfoldic and its SE" />
    <testcase classname="r_schemes/kfold" name="estimates" />
  </testsuite>
  <testsuite name="r_schemes/subsample" time="0.02" tests="9" failures="0" skipped="0">
    <testcase classname="r_schemes/subsample" name="elpd_loo, its SE and its subsampling SE" />
    <testcase classname="r_schemes/subsample" name="p_loo and its SE" />
    <testcase classname="r_schemes/subsample" name="looic and its SE" />
    <testcase classname="r_schemes/subsample" name="pointwise elpd_loo" />
    <testcase classname="r_schemes/subsample" name="approximate_elpd" />
    <testcase classname="r_schemes/subsample" name="indices" />
    <testcase classname="r_schemes/subsample" name="observations" />
    <testcase classname="r_schemes/subsample" name="the size of elpd_diff, and its two SEs" />
    <testcase classname="r_schemes/subsample" name="different subsamples" />
  </testsuite>
  <testsuite name="adapters/stan" time="0.06" tests="4" failures="0" skipped="0">
    <testcase classname="adapters/stan" name="unconstrained draws" />
    <testcase classname="adapters/stan" name="log density, up to a constant" />
    <testcase classname="adapters/stan" name="gradient" />
    <testcase classname="adapters/stan" name="pointwise log likelihood" />
  </testsuite>
  <testsuite name="adapters/pymc" time="0.28" tests="4" failures="0" skipped="0">
    <testcase classname="adapters/pymc" name="unconstrained draws" />
    <testcase classname="adapters/pymc" name="log density, up to a constant" />
    <testcase classname="adapters/pymc" name="gradient" />
    <testcase classname="adapters/pymc" name="pointwise log likelihood" />
  </testsuite>
  <testsuite name="adapters/numpyro" time="8.91" tests="4" failures="0" skipped="0">
    <testcase classname="adapters/numpyro" name="unconstrained draws" />
    <testcase classname="adapters/numpyro" name="log density, up to a constant" />
    <testcase classname="adapters/numpyro" name="gradient" />
    <testcase classname="adapters/numpyro" name="pointwise log likelihood" />
  </testsuite>
  <testsuite name="adapters/pymc_approximations" time="2.13" tests="4" failures="0" skipped="0">
    <testcase classname="adapters/pymc_approximations" name="mean-field elpd_loo" />
    <testcase classname="adapters/pymc_approximations" name="mean-field approximation and n_unreliable" />
    <testcase classname="adapters/pymc_approximations" name="full-rank elpd_loo" />
    <testcase classname="adapters/pymc_approximations" name="full-rank approximation and n_unreliable" />
  </testsuite>
  <testsuite name="stan_derivation/gaussian_process" time="4.15" tests="3" failures="0" skipped="0">
    <testcase classname="stan_derivation/gaussian_process" name="pointwise elpd_loo" />
    <testcase classname="stan_derivation/gaussian_process" name="total elpd_loo" />
    <testcase classname="stan_derivation/gaussian_process" name="reliable" />
  </testsuite>
  <testsuite name="stan_derivation/gaussian_process_blocks" time="3.3" tests="3" failures="0" skipped="0">
    <testcase classname="stan_derivation/gaussian_process_blocks" name="pointwise elpd_loo" />
    <testcase classname="stan_derivation/gaussian_process_blocks" name="total elpd_loo" />
    <testcase classname="stan_derivation/gaussian_process_blocks" name="reliable" />
  </testsuite>
  <testsuite name="stan_derivation/mixture" time="1.46" tests="3" failures="0" skipped="0">
    <testcase classname="stan_derivation/mixture" name="pointwise elpd_loo" />
    <testcase classname="stan_derivation/mixture" name="total elpd_loo" />
    <testcase classname="stan_derivation/mixture" name="reliable" />
  </testsuite>
  <testsuite name="dependent_outcomes/pymc_process" time="9.43" tests="2" failures="0" skipped="0">
    <testcase classname="dependent_outcomes/pymc_process" name="elpd_loo by element" />
    <testcase classname="dependent_outcomes/pymc_process" name="elpd_loo by block" />
  </testsuite>
  <testsuite name="dependent_outcomes/pymc_mixture" time="2.73" tests="1" failures="0" skipped="0">
    <testcase classname="dependent_outcomes/pymc_mixture" name="pointwise elpd_loo" />
  </testsuite>
  <testsuite name="dependent_outcomes/numpyro_process" time="30.96" tests="2" failures="0" skipped="0">
    <testcase classname="dependent_outcomes/numpyro_process" name="elpd_loo by element" />
    <testcase classname="dependent_outcomes/numpyro_process" name="elpd_loo by block" />
  </testsuite>
  <testsuite name="dependent_outcomes/numpyro_mixture" time="24.1" tests="1" failures="0" skipped="0">
    <testcase classname="dependent_outcomes/numpyro_mixture" name="pointwise elpd_loo" />
  </testsuite>
  <testsuite name="r_predictive/continuous" time="2.48" tests="7" failures="0" skipped="0">
    <testcase classname="r_predictive/continuous" name="mean" />
    <testcase classname="r_predictive/continuous" name="sd" />
    <testcase classname="r_predictive/continuous" name="quantile" />
    <testcase classname="r_predictive/continuous" name="quantiles" />
    <testcase classname="r_predictive/continuous" name="pareto_k is at least that of the weights" />
    <testcase classname="r_predictive/continuous" name="rmse and its se" />
    <testcase classname="r_predictive/continuous" name="mae and its se" />
  </testsuite>
  <testsuite name="r_predictive/binary" time="0.06" tests="12" failures="0" skipped="0">
    <testcase classname="r_predictive/binary" name="binary: outcome_type" />
    <testcase classname="r_predictive/binary" name="binary: mean" />
    <testcase classname="r_predictive/binary" name="binary: accuracy and its se" />
    <testcase classname="r_predictive/binary" name="binary: brier" />
    <testcase classname="r_predictive/binary" name="binary: balanced_accuracy" />
    <testcase classname="r_predictive/binary" name="binary: se of balanced_accuracy" />
    <testcase classname="r_predictive/binary" name="probabilities: outcome_type" />
    <testcase classname="r_predictive/binary" name="probabilities: mean" />
    <testcase classname="r_predictive/binary" name="probabilities: accuracy and its se" />
    <testcase classname="r_predictive/binary" name="probabilities: brier" />
    <testcase classname="r_predictive/binary" name="probabilities: balanced_accuracy" />
    <testcase classname="r_predictive/binary" name="probabilities: se of balanced_accuracy" />
  </testsuite>
  <testsuite name="r_predictive/expectations" time="0.03" tests="5" failures="0" skipped="0">
    <testcase classname="r_predictive/expectations" name="mean" />
    <testcase classname="r_predictive/expectations" name="mean, with pointwise=False" />
    <testcase classname="r_predictive/expectations" name="sd" />
    <testcase classname="r_predictive/expectations" name="sd, with pointwise=False" />
    <testcase classname="r_predictive/expectations" name="pareto_k is at least that of the weights" />
  </testsuite>
  <testsuite name="predictive_scores/scores" time="0.07" tests="38" failures="0" skipped="0">
    <testcase classname="predictive_scores/scores" name="continuous: mean" />
    <testcase classname="predictive_scores/scores" name="continuous: crps" />
    <testcase classname="predictive_scores/scores" name="continuous: scrps" />
    <testcase classname="predictive_scores/scores" name="continuous: pit between its limits" />
    <testcase classname="predictive_scores/scores" name="continuous: r2 and its se" />
    <testcase classname="predictive_scores/scores" name="continuous: crps and its se" />
    <testcase classname="predictive_scores/scores" name="continuous: scrps and its se" />
    <testcase classname="predictive_scores/scores" name="coverage" />
    <testcase classname="predictive_scores/scores" name="groups: mean" />
    <testcase classname="predictive_scores/scores" name="groups: crps" />
    <testcase classname="predictive_scores/scores" name="groups: scrps" />
    <testcase classname="predictive_scores/scores" name="groups: pit between its limits" />
    <testcase classname="predictive_scores/scores" name="groups: r2 and its se" />
    <testcase classname="predictive_scores/scores" name="groups: crps and its se" />
    <testcase classname="predictive_scores/scores" name="groups: scrps and its se" />
    <testcase classname="predictive_scores/scores" name="group_indices" />
    <testcase classname="predictive_scores/scores" name="y and observations" />
    <testcase classname="predictive_scores/scores" name="binary: mean" />
    <testcase classname="predictive_scores/scores" name="binary: crps" />
    <testcase classname="predictive_scores/scores" name="binary: scrps" />
    <testcase classname="predictive_scores/scores" name="binary: pit between its limits" />
    <testcase classname="predictive_scores/scores" name="binary: accuracy and its se" />
    <testcase classname="predictive_scores/scores" name="binary: balanced_accuracy and its se" />
    <testcase classname="predictive_scores/scores" name="binary: brier and its se" />
    <testcase classname="predictive_scores/scores" name="binary: r2 and its se" />
    <testcase classname="predictive_scores/scores" name="binary: crps and its se" />
    <testcase classname="predictive_scores/scores" name="binary: class_probabilities" />
    <testcase classname="predictive_scores/scores" name="binary: classes" />
    <testcase classname="predictive_scores/scores" name="ordinal: mean" />
    <testcase classname="predictive_scores/scores" name="ordinal: crps" />
    <testcase classname="predictive_scores/scores" name="ordinal: scrps" />
    <testcase classname="predictive_scores/scores" name="ordinal: pit between its limits" />
    <testcase classname="predictive_scores/scores" name="ordinal: accuracy and its se" />
    <testcase classname="predictive_scores/scores" name="ordinal: balanced_accuracy and its se" />
    <testcase classname="predictive_scores/scores" name="ordinal: brier and its se" />
    <testcase classname="predictive_scores/scores" name="ordinal: crps and its se" />
    <testcase classname="predictive_scores/scores" name="ordinal: class_probabilities" />
    <testcase classname="predictive_scores/scores" name="ordinal: classes" />
  </testsuite>
  <testsuite name="predictive_scores/uniformity" time="1.35" tests="2" failures="0" skipped="0">
    <testcase classname="predictive_scores/uniformity" name="pit_p_value, calibrated" />
    <testcase classname="predictive_scores/uniformity" name="pit_p_value, too narrow" />
  </testsuite>
  <testsuite name="predictive_errors/predictions" time="0.08" tests="6" failures="0" skipped="0">
    <testcase classname="predictive_errors/predictions" name="MCMC: values" />
    <testcase classname="predictive_errors/predictions" name="MCMC: mcse" />
    <testcase classname="predictive_errors/predictions" name="approximation: values" />
    <testcase classname="predictive_errors/predictions" name="approximation: mcse" />
    <testcase classname="predictive_errors/predictions" name="from probabilities: mcse" />
    <testcase classname="predictive_errors/predictions" name="from probabilities: crps" />
  </testsuite>
  <testsuite name="predictive_errors/shared" time="0.03" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_errors/shared" name="mean" />
    <testcase classname="predictive_errors/shared" name="mcse" />
    <testcase classname="predictive_errors/shared" name="a constant is reliable" />
    <testcase classname="predictive_errors/shared" name="shift" />
    <testcase classname="predictive_errors/shared" name="mcse of shift" />
  </testsuite>
  <testsuite name="predictive_errors/flags" time="0.05" tests="11" failures="0" skipped="0">
    <testcase classname="predictive_errors/flags" name="pointwise=True: pareto_k" />
    <testcase classname="predictive_errors/flags" name="pointwise=True: reliable" />
    <testcase classname="predictive_errors/flags" name="pointwise=False: pareto_k" />
    <testcase classname="predictive_errors/flags" name="pointwise=False: reliable" />
    <testcase classname="predictive_errors/flags" name="Pareto predictions" />
    <testcase classname="predictive_errors/flags" name="warning" />
    <testcase classname="predictive_errors/flags" name="mean is reliable if its MCSE is" />
    <testcase classname="predictive_errors/flags" name="pit is reliable if its MCSE is" />
    <testcase classname="predictive_errors/flags" name="shared values are reliable if their MCSE is" />
    <testcase classname="predictive_errors/flags" name="a constant under weights with a high k" />
    <testcase classname="predictive_errors/flags" name="selection for refinement" />
  </testsuite>
  <testsuite name="predictive_errors/discrete" time="0.08" tests="4" failures="0" skipped="0">
    <testcase classname="predictive_errors/discrete" name="quantiles of counts" />
    <testcase classname="predictive_errors/discrete" name="the PIT is uniform on the point mass" />
    <testcase classname="predictive_errors/discrete" name="constant predictions" />
    <testcase classname="predictive_errors/discrete" name="quantiles of five draws" />
  </testsuite>
  <testsuite name="predictive_errors/blocks" time="0.17" tests="3" failures="0" skipped="0">
    <testcase classname="predictive_errors/blocks" name="mean" />
    <testcase classname="predictive_errors/blocks" name="crps" />
    <testcase classname="predictive_errors/blocks" name="quantiles" />
  </testsuite>
  <testsuite name="predictive_errors/samples" time="0.0" tests="17" failures="0" skipped="0">
    <testcase classname="predictive_errors/samples" name="weighted mean" />
    <testcase classname="predictive_errors/samples" name="group weights" />
    <testcase classname="predictive_errors/samples" name="distinct points" />
    <testcase classname="predictive_errors/samples" name="effective simulations" />
    <testcase classname="predictive_errors/samples" name="group weights of permuted terms" />
    <testcase classname="predictive_errors/samples" name="rounds with no larger sample" />
    <testcase classname="predictive_errors/samples" name="rounds with an exhausted sample" />
    <testcase classname="predictive_errors/samples" name="rounds to reach 90 from 100" />
    <testcase classname="predictive_errors/samples" name="final size over 90" />
    <testcase classname="predictive_errors/samples" name="rounds to reach 110 from 100" />
    <testcase classname="predictive_errors/samples" name="final size over 110" />
    <testcase classname="predictive_errors/samples" name="rounds to reach 500 from 100" />
    <testcase classname="predictive_errors/samples" name="final size over 500" />
    <testcase classname="predictive_errors/samples" name="rounds to reach 2000 from 100" />
    <testcase classname="predictive_errors/samples" name="final size over 2000" />
    <testcase classname="predictive_errors/samples" name="rounds to reach 1000000 from 100" />
    <testcase classname="predictive_errors/samples" name="final size over 1000000" />
  </testsuite>
  <testsuite name="predictive_errors/refined" time="1.84" tests="12" failures="0" skipped="0">
    <testcase classname="predictive_errors/refined" name="shift within 3 mcse" />
    <testcase classname="predictive_errors/refined" name="sd of the other parameters' z-scores" />
    <testcase classname="predictive_errors/refined" name="mcse of shift, in held-out sd" />
    <testcase classname="predictive_errors/refined" name="mean, in mcse" />
    <testcase classname="predictive_errors/refined" name="sd over its exact value" />
    <testcase classname="predictive_errors/refined" name="mcse from the fit's 1,000 draws" />
    <testcase classname="predictive_errors/refined" name="reliable with undefined simulations" />
    <testcase classname="predictive_errors/refined" name="warning" />
    <testcase classname="predictive_errors/refined" name="root mean square of the z-scores" />
    <testcase classname="predictive_errors/refined" name="mcse of the mean, in sd" />
    <testcase classname="predictive_errors/refined" name="evaluations: simulations of 16 outcomes" />
    <testcase classname="predictive_errors/refined" name="stored values" />
  </testsuite>
  <testsuite name="predictive_errors/outcome_types" time="0.14" tests="30" failures="0" skipped="0">
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0, 1]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0, 1]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [False, True]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [False, True]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0, 0.5, 1]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0, 0.5, 1]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0.2, 0.5]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0.2, 0.5]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0, 1, 2]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0, 1, 2]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [-1, 0, 1]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [-1, 0, 1]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 2], y_rep [0, 1]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 2], y_rep [0, 1]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [-0.5, 0.5]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [-0.5, 0.5]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0.5, 1.5]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1], y_rep [0.5, 1.5]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1.5], y_rep [2, 4]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 1.5], y_rep [2, 4]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 2], y_rep [3, 3, 0.5]" />
    <testcase classname="predictive_errors/outcome_types" name="y [0, 2], y_rep [3, 3, 0.5]: mean" />
    <testcase classname="predictive_errors/outcome_types" name="classes from probabilities" />
    <testcase classname="predictive_errors/outcome_types" name="classes from y and y_rep" />
    <testcase classname="predictive_errors/outcome_types" name="as continuous" />
    <testcase classname="predictive_errors/outcome_types" name="binary with y of 2" />
    <testcase classname="predictive_errors/outcome_types" name="fractional classes" />
    <testcase classname="predictive_errors/outcome_types" name="a probability of -0.1" />
    <testcase classname="predictive_errors/outcome_types" name="a probability of 1.1" />
    <testcase classname="predictive_errors/outcome_types" name="stored probabilities" />
  </testsuite>
  <testsuite name="predictive_errors/arrays" time="0.12" tests="32" failures="0" skipped="0">
    <testcase classname="predictive_errors/arrays" name="without a chain axis" />
    <testcase classname="predictive_errors/arrays" name="in the axes of the source" />
    <testcase classname="predictive_errors/arrays" name="expectation" />
    <testcase classname="predictive_errors/arrays" name="shared values, by chain" />
    <testcase classname="predictive_errors/arrays" name="shared values, flat" />
    <testcase classname="predictive_errors/arrays" name="shared values, one chain" />
    <testcase classname="predictive_errors/arrays" name="drop_missing" />
    <testcase classname="predictive_errors/arrays" name="drop_missing: label" />
    <testcase classname="predictive_errors/arrays" name="no y" />
    <testcase classname="predictive_errors/arrays" name="no y_rep" />
    <testcase classname="predictive_errors/arrays" name="no y_rep from callbacks" />
    <testcase classname="predictive_errors/arrays" name="unknown y" />
    <testcase classname="predictive_errors/arrays" name="unknown y_rep" />
    <testcase classname="predictive_errors/arrays" name="scalar y" />
    <testcase classname="predictive_errors/arrays" name="NaN in y" />
    <testcase classname="predictive_errors/arrays" name="NaN in y_rep" />
    <testcase classname="predictive_errors/arrays" name="fewer draws" />
    <testcase classname="predictive_errors/arrays" name="more draws" />
    <testcase classname="predictive_errors/arrays" name="function without a model" />
    <testcase classname="predictive_errors/arrays" name="short simulation" />
    <testcase classname="predictive_errors/arrays" name="long simulation" />
    <testcase classname="predictive_errors/arrays" name="NaN simulation" />
    <testcase classname="predictive_errors/arrays" name="folds of stored draws" />
    <testcase classname="predictive_errors/arrays" name="pointwise of another shape" />
    <testcase classname="predictive_errors/arrays" name="unknown variable" />
    <testcase classname="predictive_errors/arrays" name="unknown name" />
    <testcase classname="predictive_errors/arrays" name="fewer rows" />
    <testcase classname="predictive_errors/arrays" name="more rows" />
    <testcase classname="predictive_errors/arrays" name="no parameters" />
    <testcase classname="predictive_errors/arrays" name="over 20 million values" />
    <testcase classname="predictive_errors/arrays" name="folds after a timeout" />
    <testcase classname="predictive_errors/arrays" name="folds after a timeout: warning" />
  </testsuite>
  <testsuite name="predictive_errors/data_tree" time="0.14" tests="8" failures="0" skipped="0">
    <testcase classname="predictive_errors/data_tree" name="the outcome's name" />
    <testcase classname="predictive_errors/data_tree" name="the name y_rep" />
    <testcase classname="predictive_errors/data_tree" name="the only variable" />
    <testcase classname="predictive_errors/data_tree" name="posterior" />
    <testcase classname="predictive_errors/data_tree" name="by name" />
    <testcase classname="predictive_errors/data_tree" name="Boolean draws" />
    <testcase classname="predictive_errors/data_tree" name="another outcome's draws" />
    <testcase classname="predictive_errors/data_tree" name="default parameters" />
  </testsuite>
  <testsuite name="predictive_errors/simulation" time="0.4" tests="8" failures="0" skipped="0">
    <testcase classname="predictive_errors/simulation" name="factorizes=True" />
    <testcase classname="predictive_errors/simulation" name="factorizes=True: y and flags" />
    <testcase classname="predictive_errors/simulation" name="factorizes=False" />
    <testcase classname="predictive_errors/simulation" name="factorizes=False: y and flags" />
    <testcase classname="predictive_errors/simulation" name="columns of the joint simulations" />
    <testcase classname="predictive_errors/simulation" name="vector outcomes" />
    <testcase classname="predictive_errors/simulation" name="folds, without a mean" />
    <testcase classname="predictive_errors/simulation" name="folds, without a mean: PIT and method" />
  </testsuite>
  <testsuite name="predictive_errors/stan" time="2.01" tests="7" failures="0" skipped="0">
    <testcase classname="predictive_errors/stan" name="computed y_rep" />
    <testcase classname="predictive_errors/stan" name="computed y_rep: reliable, with notes" />
    <testcase classname="predictive_errors/stan" name="stored y_rep" />
    <testcase classname="predictive_errors/stan" name="stored y_rep: reliable, with notes" />
    <testcase classname="predictive_errors/stan" name="rounded stored variable is refined" />
    <testcase classname="predictive_errors/stan" name="different stored variable is refined" />
    <testcase classname="predictive_errors/stan" name="influence" />
  </testsuite>
  <testsuite name="predictive_exact/stan" time="2.83" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_exact/stan" name="mean, in predictive sd" />
    <testcase classname="predictive_exact/stan" name="sd" />
    <testcase classname="predictive_exact/stan" name="pit" />
    <testcase classname="predictive_exact/stan" name="r2" />
    <testcase classname="predictive_exact/stan" name="reliable" />
  </testsuite>
  <testsuite name="predictive_exact/pymc" time="1.67" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_exact/pymc" name="mean, in predictive sd" />
    <testcase classname="predictive_exact/pymc" name="sd" />
    <testcase classname="predictive_exact/pymc" name="pit" />
    <testcase classname="predictive_exact/pymc" name="r2" />
    <testcase classname="predictive_exact/pymc" name="reliable" />
  </testsuite>
  <testsuite name="predictive_exact/numpyro" time="11.08" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_exact/numpyro" name="mean, in predictive sd" />
    <testcase classname="predictive_exact/numpyro" name="sd" />
    <testcase classname="predictive_exact/numpyro" name="pit" />
    <testcase classname="predictive_exact/numpyro" name="r2" />
    <testcase classname="predictive_exact/numpyro" name="reliable" />
  </testsuite>
  <testsuite name="predictive_exact/counts" time="4.54" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_exact/counts" name="mean, in predictive sd" />
    <testcase classname="predictive_exact/counts" name="sd" />
    <testcase classname="predictive_exact/counts" name="pit" />
    <testcase classname="predictive_exact/counts" name="r2" />
    <testcase classname="predictive_exact/counts" name="reliable" />
  </testsuite>
  <testsuite name="predictive_exact/groups" time="0.63" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_exact/groups" name="mean, in predictive sd" />
    <testcase classname="predictive_exact/groups" name="sd" />
    <testcase classname="predictive_exact/groups" name="pit" />
    <testcase classname="predictive_exact/groups" name="r2" />
    <testcase classname="predictive_exact/groups" name="reliable" />
  </testsuite>
  <testsuite name="predictive_exact/folds" time="1.46" tests="5" failures="0" skipped="0">
    <testcase classname="predictive_exact/folds" name="folds are stratified" />
    <testcase classname="predictive_exact/folds" name="mean, in mcse" />
    <testcase classname="predictive_exact/folds" name="sd, in mcse" />
    <testcase classname="predictive_exact/folds" name="pit, in mcse" />
    <testcase classname="predictive_exact/folds" name="reliable" />
  </testsuite>
  <testsuite name="predictive_exact/diagnostics" time="1.24" tests="7" failures="0" skipped="0">
    <testcase classname="predictive_exact/diagnostics" name="mean, sd and pit within 2 mcse" />
    <testcase classname="predictive_exact/diagnostics" name="scores of two seeds within 2 mcse" />
    <testcase classname="predictive_exact/diagnostics" name="r2 within 3 mcse" />
    <testcase classname="predictive_exact/diagnostics" name="loo" />
    <testcase classname="predictive_exact/diagnostics" name="method, warnings and interrupted" />
    <testcase classname="predictive_exact/diagnostics" name="mcse of class_probabilities" />
    <testcase classname="predictive_exact/diagnostics" name="wrong PSIS values are flagged" />
  </testsuite>
  <testsuite name="predictive_exact/means" time="7.09" tests="9" failures="0" skipped="0">
    <testcase classname="predictive_exact/means" name="shift" />
    <testcase classname="predictive_exact/means" name="parameters" />
    <testcase classname="predictive_exact/means" name="mean" />
    <testcase classname="predictive_exact/means" name="mean within 3 mcse" />
    <testcase classname="predictive_exact/means" name="loo_influence: reliable" />
    <testcase classname="predictive_exact/means" name="loo_influence: loo" />
    <testcase classname="predictive_exact/means" name="loo_expectation: reliable" />
    <testcase classname="predictive_exact/means" name="loo_expectation: loo" />
    <testcase classname="predictive_exact/means" name="name and observations" />
  </testsuite>
  <testsuite name="safeguards/selection" time="0.01" tests="1" failures="0" skipped="0">
    <testcase classname="safeguards/selection" name="executed comparisons" />
  </testsuite>
  <testsuite name="safeguards/manifest" time="0.04" tests="35" failures="0" skipped="0">
    <testcase classname="safeguards/manifest" name="SHA-256 of r_matching.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_matching.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_stan_fits.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_stan_fits.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_estimators.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_estimators.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_choosing.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_choosing.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_diagnostics.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_diagnostics.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_faults.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_faults.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of kernels.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of kernels.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of estimators.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of estimators.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of matching.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of matching.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of options.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of options.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of matching_options.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of matching_options.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of compare.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of compare.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of readers.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of readers.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of results.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of results.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_schemes.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_schemes.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of r_predictive.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of r_predictive.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of predictive_scores.npz" />
    <testcase classname="safeguards/manifest" name="SHA-256 of the generator of predictive_scores.npz" />
    <testcase classname="safeguards/manifest" name="tolerances" />
  </testsuite>
</testsuites>
