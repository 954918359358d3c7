package shop.service;

import org.springframework.stereotype.Service;
import shop.model.Team;

@Service
public class TeamService {
  public Team getTeam(long id) {
    return new Team();
  }

  public Team findByLogin(String name, String password) {
    return new Team();
  }
}
