# One project, three people and thirty tickets.
Redmine::DefaultData::Loader.load('en') if Redmine::DefaultData::Loader.no_data?
Setting.gravatar_enabled = '0'
Setting.notified_events = []
Setting.login_required = '1'
project = Project.create!(name: 'Helpdesk', identifier: 'helpdesk', enabled_module_names: %w[issue_tracking])
project.trackers = Tracker.all
people = [%w[Maria Keller], %w[Tom Okafor], %w[Priya Nair]].map do |first, last|
  user = User.new(firstname: first, lastname: last, mail: "#{first.downcase}@office.test", language: 'en')
  user.login = first.downcase
  user.password = ENV.fetch('PASSWORD')
  user.save!
  Member.create!(project: project, user: user, roles: [Role.givable.first])
  user
end
faults = ['Printer jams', 'Network drops', 'Chair wobbles']
30.times do |n|
  ticket = Issue.create!(project: project, tracker: Tracker.first, author: people[n % 3],
                         subject: "#{faults[n % 3]} in room #{101 + n}", assigned_to: people[1 - n % 2])
  ticket.update_column(:status_id, IssueStatus.find_by(name: 'Rejected').id) if n % 7 == 3
end
