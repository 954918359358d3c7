package unchanged;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application with Boot's default security, which knows nothing of MCP. */
@SpringBootApplication
@RestController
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
    return name -> new User(name, "unused", AuthorityUtils.createAuthorityList("ROLE_USER"));
  }

  @GetMapping("/user")
  public String user() {
    return SecurityContextHolder.getContext().getAuthentication().getName();
  }
}
