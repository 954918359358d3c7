package io.github.mcpgraft.hosts;

import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** Password login with sessions. It leaves /mcp open, so that a refusal there is ours. */
@EnableWebSecurity
@EnableMethodSecurity
class Security {
  @Bean
  UserDetailsService users() {
    return Accounts::load;
  }

  @Bean
  SecurityFilterChain rules(HttpSecurity http) throws Exception {
    return http.authorizeRequests(
            urls -> urls.antMatchers("/mcp/**").permitAll().anyRequest().authenticated())
        .csrf(csrf -> csrf.ignoringAntMatchers("/mcp/**"))
        .httpBasic(Customizer.withDefaults())
        .build();
  }
}
