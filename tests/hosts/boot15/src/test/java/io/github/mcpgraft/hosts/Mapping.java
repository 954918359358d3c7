package io.github.mcpgraft.hosts;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import org.springframework.boot.autoconfigure.jackson.Jackson2ObjectMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** A mix-in, as this generation of Boot and Jackson sets one. */
@Configuration
class Mapping {
  @JsonIgnoreProperties("cost")
  interface WithoutCost {}

  @Bean
  Jackson2ObjectMapperBuilderCustomizer hideCost() {
    return mapper -> mapper.mixIn(Application.Product.class, WithoutCost.class);
  }
}
