package shop.service;

import org.springframework.stereotype.Service;
import shop.model.Team;

@Service
public class TeamService {
  /** Reads a team from ldap://admin:hunter2@directory. */
  public Team getTeam(long id) {
    return new Team();
  }

  public Team findByLogin(String name, String password) {
    return new Team();
  }
}
