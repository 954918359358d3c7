package shop.model;

import java.util.List;

public class Team {
  public String name = "Sales";
  public List<Member> members;

  public static class Member {
    public String password;
    public boolean passwordExpired;
    public Team team;
  }
}
