package com.example.helpdesk;

import javax.persistence.EntityManager;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.security.web.SecurityFilterChain;

/** A Boot 2.7 service with JPA and Spring Security. All of MCP is in {@link McpEntry}. */
@SpringBootApplication
@EnableMethodSecurity
public class HelpdeskApplication {
  /** Starts the service. */
  public static void main(String[] arguments) {
    SpringApplication.run(HelpdeskApplication.class, arguments);
  }

  @Bean
  SecurityFilterChain urlRules(HttpSecurity http) throws Exception {
    return http.authorizeRequests(
            urls -> urls.antMatchers("/admin/**").hasRole("MANAGER").anyRequest().authenticated())
        .httpBasic(Customizer.withDefaults())
        .build();
  }

  @Bean
  UserDetailsService users(EntityManager entities) {
    return name -> {
      Agent agent = entities.find(Agent.class, name);
      if (agent == null) {
        throw new UsernameNotFoundException(name);
      }
      return User.withUsername(name)
          .password(agent.getPasswordHash())
          .roles(agent.getRole())
          .build();
    };
  }
}
