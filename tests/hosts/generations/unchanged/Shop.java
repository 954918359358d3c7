package unchanged;

import java.util.Collections;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;

/** An application with Boot's default security, which knows nothing of MCP. */
@SpringBootApplication
public class Shop {
  public static void main(String[] arguments) {
    String port =
        SpringApplication.run(Shop.class, arguments)
            .getEnvironment()
            .getProperty("local.server.port");
    System.out.println("port=" + port + ";");
  }

  @Bean
  UserDetailsService users() {
    return name -> new User(name, "unused", Collections.emptyList());
  }

  public String user() {
    return SecurityContextHolder.getContext().getAuthentication().getName();
  }
}
