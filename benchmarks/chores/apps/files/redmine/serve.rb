# WEBrick is not in Redmine's bundle, so it is loaded from where Debian puts it.
$LOAD_PATH.concat Dir['/usr/share/rubygems-integration/all/gems/webrick-*/lib']
require 'webrick'
require 'rack/handler/webrick'

Attachment.storage_path = File.join(ENV.fetch('SITE_FOLDER'), 'files')
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ENV.fetch('PORT').to_i)
